#pragma once

#include "core/replay/engine/trace/Code.h"

namespace wg::replay {

/// Tells, as a block runs, which step of a thread a moment is in.
class MomentFinder
{
public:
    MomentFinder(const Code &code, const Moment &moment);

    /// The thread has begun a step.
    void arrive(uint64_t step, int line);
    void access(const cpu::Access &access);
    void badAccess(const cpu::BadAccess &access);
    void passBarrier();

    uint64_t step() const { return m_best; }
    /// No later step can fit better.
    bool isCertain() const { return m_fit == Fit::Exact; }
    /// Nothing fits well yet, though something is known to come.
    bool awaitsMore() const;

private:
    enum class Fit : uint8_t { None, Line, LineAfterCell, BadAccess, Cell, Exact };

    void offer(Fit fit, uint64_t step);
    bool touches(const cpu::Access &access, unsigned lane) const;

    const Code &m_code;
    Moment m_moment;
    unsigned m_lane;
    std::optional<unsigned> m_rivalLane; ///< If it is in this block.
    uint64_t m_step = 0;
    int m_line = 0;
    uint64_t m_occurrences = 0;
    bool m_hasTouchedCell = false;
    /// Since the last barrier. The two accesses of a race have none between them.
    std::optional<uint64_t> m_ownAccess;
    bool m_hasRivalAccess = false;
    Fit m_fit = Fit::None;
    uint64_t m_best = 0;
};

} // namespace wg::replay
