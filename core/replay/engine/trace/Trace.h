#pragma once

#include "core/replay/engine/Stage.h"
#include "core/replay/engine/trace/Recorder.h"
#include "core/replay/engine/trace/Scene.h"

namespace wg::replay {

/// One thread's life, to be moved through in both directions. Its memory is bounded: it plays the scenario again for
/// a step whose state it has had to let go. The scenario outlives it. Its functions throw Error.
class Trace
{
public:
    Trace(Scenario &scenario, const Moment &moment, size_t budget = Tape::defaultBudget);
    ~Trace();

    const Thread &thread() const { return m_thread; }
    /// At the moment that it was made with.
    Stop open();
    /// At the first step that meets a breakpoint.
    Stop openAt(const std::vector<Breakpoint> &breakpoints);
    Stop move(const MoveQuery &query);
    Steps stepsFrom(uint64_t first);
    Moment arrivalAt(uint64_t step) const;

private:
    void record(const Moment &moment, std::optional<uint64_t> focus);
    uint64_t stepCount() const { return m_recorder->tape.steps.size(); }
    Scene sceneAt(uint64_t step);
    Call callAt(const Scene &scene, uint64_t step) const;
    /// The first or the last step in [begin, end) that meets a breakpoint.
    std::optional<uint64_t> findBreak(uint64_t begin, uint64_t end, bool isLast,
                                      const std::vector<Breakpoint> &breakpoints);
    std::optional<uint64_t> findBreakIn(uint64_t begin, uint64_t end, bool isLast,
                                        const std::vector<Breakpoint> &breakpoints);
    std::optional<uint64_t> destinationOf(const MoveQuery &query, uint64_t from) const;
    Stop stopAt(uint64_t step, std::string note = {});
    void addWarp(Stop &stop, const Scene &scene, const Call &call);
    void addShared(Stop &stop);
    Touch touchOf(const Reach &reach) const;

    Scenario &m_scenario;
    Thread m_thread;
    size_t m_budget;
    unsigned m_lane = 0;
    uint64_t m_moment = 0;
    uint64_t m_previous = UINT64_MAX / 2; ///< The step of the last stop.
    std::string m_ending;                 ///< Why the thread did not reach its end.
    std::unique_ptr<Stage> m_stage;
    std::unique_ptr<Code> m_code;
    std::unique_ptr<Recorder> m_recorder;
};

} // namespace wg::replay
