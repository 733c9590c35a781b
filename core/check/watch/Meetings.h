#pragma once

#include "core/check/watch/WatchedBlock.h"

namespace wg::check {

/// Checks that the right threads of a block come to each barrier and each warp instruction.
class Meetings
{
public:
    explicit Meetings(WatchedBlock &block);

    void start();
    /// For one that OpFacts::startsDetour.
    void branch(const cpu::Op &op, const cpu::LaneMask &lanes);
    /// All living threads have come to barriers.
    void blockMet(std::span<const cpu::Waiters> waiters);

    void arriveAtWarpOp(const cpu::Op &op, const cpu::LaneMask &lanes);
    void warpsMet(const cpu::Waiters &waiters);
    /// The mask that a lane gave at its last warp instruction.
    uint32_t maskOf(unsigned lane) const { return m_masks[lane]; }
    /// Tells the launch of threads that are still waiting for their warp, in case they are why it ended.
    void submitWaiting();

private:
    /// How often each thread has gone each way at one branch since the last barrier.
    using Turns = std::array<std::vector<uint32_t>, 2>;

    /// By lane, how often it went around `op` in `frame`, or around a call that led there. Empty for never.
    std::vector<uint32_t> detoursAround(uint32_t op, uint32_t frame) const;
    void checkSkipped(const cpu::Op &op, uint32_t frame, const cpu::LaneMask &lanes);
    void checkSkippedInWarp(const cpu::Op &op, uint32_t frame, const cpu::LaneMask &lanes);

    WatchedBlock &m_block;
    std::map<std::pair<uint32_t, uint32_t>, Turns> m_turns; ///< By branch and frame.
    std::array<uint32_t, cpu::maxLanes> m_masks{};
    std::vector<cpu::Waiters> m_waiting;
};

} // namespace wg::check
