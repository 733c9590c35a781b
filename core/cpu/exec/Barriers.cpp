#include "core/cpu/exec/Barriers.h"

#include <utility>

namespace wg::cpu {

void Barriers::reset()
{
    forEachBit(std::exchange(m_state.inUse, 0), [&](unsigned number) { m_state.barriers[number] = {}; });
}

uint32_t Barriers::votesOf(const Op &op, const LaneMask &lanes) const
{
    uint32_t votes = 0;
    if (op.inputs.size() == 3)
        lanes.forEach([&](unsigned lane) { votes += uint32_t(m_gang.registers.lane(op.inputs[2], lane)); });
    return votes;
}

void Barriers::pass(const Op &op, uint32_t votes, uint32_t voters)
{
    if (!op.outputs.empty())
        m_gang.registers[op.outputs[0]] = {op.barrier == BarrierMode::Count ? votes
                                           : op.barrier == BarrierMode::All ? votes == voters
                                                                            : votes != 0};
    m_gang.announceAfter(op);
}

bool Barriers::arrive(const Op &op)
{
    const Registers &registers = m_gang.registers;
    const Lanes &active = m_gang.active();
    if (m_gang.scheduler.isConverged() && op.barrier != BarrierMode::Arrive && m_state.inUse == 0 &&
        registers[op.inputs[0]].isUniform() && registers[op.inputs[1]] == Value{}) {
        if (m_gang.observer)
            m_gang.observer->barrierReleased(std::array{Waiters{active.mask, &op}});
        pass(op, votesOf(op, active.mask), op.barrier == BarrierMode::All ? active.mask.count() : 0);
        return true;
    }
    // A barrier's number is the same throughout a warp, but need not be from one warp to the next.
    for (unsigned warp = 0; warp < maxLanes / warpLanes; ++warp) {
        if (active.mask.warp(warp) == 0)
            continue;
        const unsigned lane = warp * warpLanes + std::countr_zero(active.mask.warp(warp));
        const auto number = unsigned(registers.lane(op.inputs[0], lane) % m_state.barriers.size());
        Barrier &barrier = m_state.barriers[number];
        m_state.inUse |= 1U << number;
        if (barrier.arrivals.empty() || barrier.arrivals.back().op != &op)
            barrier.arrivals.push_back({{}, &op});
        LaneMask lanes;
        lanes.addToWarp(warp, active.mask.warp(warp));
        barrier.arrivals.back().lanes |= lanes;
        barrier.arrived |= lanes;
        barrier.threads = uint32_t(registers.lane(op.inputs[1], lane));
        barrier.votes += votesOf(op, lanes);
    }
    if (op.barrier == BarrierMode::Arrive) {
        m_gang.announceAfter(op);
        m_gang.scheduler.park(active, &op + 1, Scheduler::State::Ready);
    } else {
        m_gang.scheduler.park(active, &op, Scheduler::State::AtBarrier);
    }
    return false;
}

/// Threads that have exited count as arrived, and a warp counts as 32 threads however many it has.
bool Barriers::isComplete(const Barrier &barrier) const
{
    const LaneMask missing = m_gang.scheduler.living() - barrier.arrived;
    uint32_t threads = 0;
    for (unsigned warp = 0; barrier.threads != 0 && warp < maxLanes / warpLanes; ++warp)
        threads += barrier.arrived.warp(warp) != 0 && missing.warp(warp) == 0 ? warpLanes : 0;
    return !missing.any() || (barrier.threads != 0 && threads >= barrier.threads);
}

void Barriers::releaseComplete()
{
    Scheduler &scheduler = m_gang.scheduler;
    forEachBit(m_state.inUse, [&](unsigned number) {
        Barrier &barrier = m_state.barriers[number];
        if (!isComplete(barrier))
            return;
        if (m_gang.observer)
            m_gang.observer->barrierReleased(barrier.arrivals);
        for (const auto &[lanes, op] : barrier.arrivals) {
            if (op->barrier == BarrierMode::Arrive)
                continue;
            scheduler.take(*scheduler.find(op, Scheduler::State::AtBarrier), lanes);
            pass(*op, barrier.votes, op->barrier == BarrierMode::All ? barrier.arrived.count() : 0);
            scheduler.park(scheduler.active(), op + 1, Scheduler::State::Ready);
        }
        barrier.arrivals.clear();
        barrier.arrived = {};
        barrier.votes = 0;
        m_state.inUse &= ~(1U << number);
    });
}

} // namespace wg::cpu
