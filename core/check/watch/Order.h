#pragma once

#include "core/check/watch/WatchedBlock.h"

namespace wg::check {

/// Happens-before, as the threads of one block know it.
class Order
{
public:
    explicit Order(WatchedBlock &block);

    void start();
    Time now() const { return m_now; }

    /// Whether an earlier access is sure to come before what `lane` does now.
    bool isBefore(const Stamp &stamp, unsigned itsLane, unsigned lane, bool inShared) const
    {
        if (stamp.block == m_block.index && (itsLane == lane || stamp.time < m_lastBarrier))
            return true;
        return m_hasFinerOrder && isBeforeByFinerOrder(stamp, itsLane, lane, inShared);
    }

    void blockMet();
    /// For a barrier that counts its threads, which whole warps take part in.
    void warpsArrived(const cpu::LaneMask &lanes);
    void someWarpsMet(std::span<const cpu::Waiters> waiters);
    /// `team` are lanes of one warp. A shuffle or a vote is not a __syncwarp: it promises nothing about stores to
    /// shared memory, though it cannot be passed before the loads that feed it.
    void teamMet(unsigned warp, uint32_t team, bool isSyncWarp);
    void fence(const cpu::LaneMask &lanes, bool isBlockScoped);
    /// Acquires and releases through the cells of an access, as its role allows.
    void signal(const cpu::Access &access, Role role);

    // What follows orders nothing. It tells what a race's threads have tried.
    void listen(const cpu::LaneMask &lanes);
    /// Whether the thread may count on a lock or a flag to put it after an earlier access.
    bool hasListened(const Stamp &stamp, unsigned lane) const
    {
        return stamp.block == m_block.index ? m_listeners.warp(lane / cpu::warpLanes) != 0 : m_hasBlockListened;
    }
    /// Whether the thread has been in a warp's or a group's sync since an access of its block.
    bool hasSyncedSince(const Stamp &stamp, unsigned lane) const
    {
        return stamp.block == m_block.index && stamp.time < m_synced.seen(lane, lane);
    }

private:
    static constexpr unsigned maxWarps = cpu::maxLanes / cpu::warpLanes;
    using Row = std::array<Time, cpu::warpLanes>;

    /// Before what time each lane has seen the accesses of each other lane of its warp.
    struct WarpClocks {
        std::array<Time, maxWarps> whole{};
        std::vector<Row> byLane; ///< Empty until a part of a warp meets.

        Time seen(unsigned lane, unsigned other) const;
        void meet(unsigned warp, uint32_t team, bool isWhole, Time now);
    };

    /// A thread's part in ordering by fences.
    struct Fencing {
        Signals::Knowledge knowledge;
        Time block = 0;
        Time device = 0;
        uint64_t lastFlag = 0;
        Time lastRelease = 0;
    };

    bool isBeforeByFinerOrder(const Stamp &stamp, unsigned itsLane, unsigned lane, bool inShared) const;
    void shareFencing(const cpu::LaneMask &from, const cpu::LaneMask &to);

    WatchedBlock &m_block;
    Time m_now = 0; ///< It never goes back, so nothing that holds a time needs a reset for the next block.
    Time m_lastBarrier = 0;
    bool m_hasFinerOrder;
    WarpClocks m_synced;
    WarpClocks m_met;
    std::array<Time, maxWarps> m_arrivals{};
    std::vector<Row> m_warpsSeen;   ///< By warp, and then by other warp. Empty until a barrier counts its threads.
    std::vector<Fencing> m_fencing; ///< By lane; empty in a kernel without fences.
    bool m_hasNews = false;         ///< Some thread has fenced or acquired since the whole block met.
    cpu::LaneMask m_listeners;      ///< Those that have tested a lock or a flag since the whole block met.
    bool m_hasBlockListened = false;
};

} // namespace wg::check
