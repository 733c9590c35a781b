#pragma once

#include "core/replay/engine/trace/Life.h"

namespace wg::replay {

/// Moves through one thread's life in both directions, and says what is to be seen at a step. The scenario outlives it.
/// Its functions throw Error.
class Trace
{
public:
    Trace(Scenario &scenario, const Moment &moment, const TapeLimits &limits = {});

    const Life &life() const { return m_life; }
    const Thread &thread() const { return m_thread; }
    /// At the moment that it was made with.
    Stop open();
    /// At the first step that meets a breakpoint.
    Stop openAt(const std::vector<Breakpoint> &breakpoints);
    Stop move(const MoveQuery &query);
    Steps stepsFrom(uint64_t first);
    Moment arrivalAt(uint64_t step);

private:
    /// The steps [begin, end), of which the first that fits is wanted, or the last.
    struct Span {
        uint64_t begin = 0;
        uint64_t end = 0;
        bool wantsLast = false;
    };

    uint64_t stepCount() const { return m_life.tape().stepCount(); }
    Call callAt(const Scene &scene, uint64_t step);
    /// It looks only at the steps of those stretches that `mayFit`.
    std::optional<uint64_t> find(Span span, const std::function<bool(const Stretch &)> &mayFit,
                                 const std::function<bool(uint64_t)> &fits);
    std::optional<uint64_t> findBreak(const Span &span, const std::vector<Breakpoint> &breakpoints);
    std::optional<uint64_t> destinationOf(const MoveQuery &query, uint64_t from);
    Stop stopAt(uint64_t step, std::string note = {});
    void addTouches(Stop &stop);
    void addWarp(Stop &stop, const Scene &scene, const Call &call);
    void addShared(Stop &stop);
    Touch touchOf(const Reach &reach) const;

    Thread m_thread;
    Life m_life;
    const Code &m_code;
    unsigned m_lane;
};

} // namespace wg::replay
