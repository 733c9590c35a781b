#pragma once

#include "core/replay/engine/Stage.h"
#include "core/replay/engine/trace/Recorder.h"
#include "core/replay/engine/trace/Scene.h"

namespace wg::replay {

/// One thread's steps, with its warp's state at any of them. What its tape has let go, it runs again from the
/// checkpoint before. The scenario outlives it. Its functions throw Error.
class Life
{
public:
    Life(Scenario &scenario, const Moment &moment, const TapeLimits &limits);

    const Code &code() const { return *m_code; }
    const Tape &tape() const { return *m_tape; }
    const StatePlan &plan() const { return m_plan; }
    const LaneStatus &status() const { return m_status; }
    uint64_t stepOfMoment() const { return m_stepOfMoment; }
    /// The thread has more steps than are known.
    bool goesOn() const { return m_goesOn; }
    /// What ended the launch before the thread's end, if anything did.
    const std::string &fault() const { return m_fault; }
    /// Follows it further.
    void extend();

    Step stepAt(uint64_t step);
    /// These two are valid until another step's are asked for. The next step's are the quickest to get.
    std::span<const std::byte> stateAt(uint64_t step);
    Scene sceneAt(uint64_t step) { return {*m_code, m_plan, stateAt(step)}; }
    /// Valid until the next call of any function.
    std::span<const Reach> reachesOf(uint64_t step);

private:
    /// With its reel.
    const Stretch &stretchOf(uint64_t step);
    void replay(size_t stretch, uint64_t untilStep);
    /// From the block's start, or from the checkpoint.
    void record(Take &take, const Code &code, const Checkpoint *checkpoint, const Recorder::Task &task);

    Scenario &m_scenario;
    Thread m_thread;
    Stage m_stage;
    Take *m_take = nullptr;
    std::unique_ptr<Code> m_code;
    std::unique_ptr<Tape> m_tape;
    StatePlan m_plan;
    LaneStatus m_status;
    uint64_t m_stepOfMoment = 0;
    bool m_goesOn = true;
    std::string m_fault;
    const Stretch *m_stretch = nullptr; ///< The last that was asked for.
    std::vector<std::byte> m_state;
    std::optional<uint64_t> m_stepOfState;
};

} // namespace wg::replay
