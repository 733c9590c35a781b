#include "core/check/watch/Whereabouts.h"

namespace wg::check {

void Whereabouts::arriveAtBarrier(const cpu::Op &op, const cpu::LaneMask &lanes)
{
    if (op.barrier != cpu::BarrierMode::Arrive)
        m_atBarriers.push_back({lanes, &op});
}

void Whereabouts::leaveBarrier(std::span<const cpu::Waiters> waiters)
{
    for (const auto &[lanes, op] : waiters)
        for (cpu::Waiters &waiting : m_atBarriers)
            if (waiting.op == op)
                waiting.lanes -= lanes;
    std::erase_if(m_atBarriers, [](const cpu::Waiters &waiting) { return !waiting.lanes.any(); });
}

void Whereabouts::finish()
{
    m_op = nullptr;
    m_atBarriers.clear();
}

void Whereabouts::submit()
{
    if (!m_op)
        return;
    std::vector<WatchedLaunch::Halt> halts;
    const auto add = [&](const cpu::LaneMask &lanes, const cpu::Op &op, bool isAtBarrier) {
        m_block.callers.forEachGroup(lanes, [&](const cpu::LaneMask &part, uint32_t) {
            if (part.any())
                halts.push_back({part, m_block.callers.siteOf(op, part.first()), isAtBarrier});
        });
    };
    cpu::LaneMask running;
    for (unsigned lane = 0; lane < m_block.lanes; ++lane)
        running.set(lane);
    for (const auto &[lanes, op] : m_atBarriers) {
        add(lanes, *op, true);
        running -= lanes;
    }
    add(running, *m_op, false);
    const std::lock_guard lock(m_block.launch.mutex);
    m_block.launch.halts[m_block.index] = std::move(halts);
}

} // namespace wg::check
