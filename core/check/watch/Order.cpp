#include "core/check/watch/Order.h"

#include <algorithm>
#include <utility>

namespace wg::check {
namespace {

using cpu::LaneMask;
using cpu::warpLanes;

template <class Row>
void raiseTo(Row &row, const Row &other)
{
    for (size_t at = 0; at < row.size(); ++at)
        row[at] = std::max(row[at], other[at]);
}

} // namespace

Time Order::WarpClocks::seen(unsigned lane, unsigned other) const
{
    return std::max(whole[lane / warpLanes], byLane.empty() ? 0 : byLane[lane][other % warpLanes]);
}

void Order::WarpClocks::meet(unsigned warp, uint32_t team, bool isWhole, Time now)
{
    if (isWhole) {
        whole[warp] = now;
        return;
    }
    byLane.resize(cpu::maxLanes);
    Row joint{};
    cpu::forEachBit(team, [&](unsigned member) {
        raiseTo(joint, byLane[warp * warpLanes + member]);
        joint[member] = now;
    });
    cpu::forEachBit(team, [&](unsigned member) { byLane[warp * warpLanes + member] = joint; });
}

Order::Order(WatchedBlock &block)
    : m_block(block), m_hasFinerOrder(block.kernel.hasFences), m_fencing(block.kernel.hasFences ? block.lanes : 0)
{}

void Order::start()
{
    m_lastBarrier = ++m_now;
    m_listeners = {};
    m_hasBlockListened = false;
    for (Fencing &fencing : m_fencing) {
        fencing.knowledge.clear();
        fencing.block = fencing.device = 0;
    }
}

bool Order::isBeforeByFinerOrder(const Stamp &stamp, unsigned itsLane, unsigned lane, bool inShared) const
{
    if (stamp.block == m_block.index) {
        const WarpClocks &clocks = inShared && !isAmong(stamp.role, readRoles) ? m_synced : m_met;
        if (itsLane / warpLanes == lane / warpLanes && stamp.time < clocks.seen(lane, itsLane))
            return true;
        if (!m_warpsSeen.empty() && stamp.time < m_warpsSeen[lane / warpLanes][itsLane / warpLanes])
            return true;
    }
    if (m_fencing.empty() || m_fencing[lane].knowledge.empty())
        return false;
    constexpr uint64_t workOfSearch = 50;
    m_block.work += workOfSearch;
    const bool isAtomic = isAmong(stamp.role, listenRoles | signalRoles);
    return m_block.launch.signals.covers(m_fencing[lane].knowledge, m_block.index,
                                         {stamp.block, itsLane, stamp.time, isAtomic});
}

void Order::shareFencing(const LaneMask &from, const LaneMask &to)
{
    Fencing joint;
    from.forEach([&](unsigned lane) {
        if (lane < m_fencing.size()) {
            m_block.launch.signals.join(joint.knowledge, m_fencing[lane].knowledge);
            joint.block = std::max(joint.block, m_fencing[lane].block);
            joint.device = std::max(joint.device, m_fencing[lane].device);
        }
    });
    to.forEach([&](unsigned lane) { m_fencing[lane] = joint; });
}

void Order::blockMet()
{
    m_lastBarrier = ++m_now;
    m_listeners = {};
    if (std::exchange(m_hasNews, false)) {
        LaneMask all;
        all.words.fill(~uint64_t{0});
        shareFencing(all, m_block.view->living());
    }
}

void Order::warpsArrived(const LaneMask &lanes)
{
    ++m_now;
    for (unsigned warp = 0; warp < maxWarps; ++warp)
        if (lanes.warp(warp))
            m_arrivals[warp] = m_now;
}

void Order::someWarpsMet(std::span<const cpu::Waiters> waiters)
{
    m_hasFinerOrder = true;
    m_warpsSeen.resize(maxWarps);
    LaneMask arrived;
    LaneMask waited;
    for (const auto &[lanes, op] : waiters) {
        arrived |= lanes;
        if (op->barrier != cpu::BarrierMode::Arrive)
            waited |= lanes;
    }
    Row joint{};
    for (unsigned warp = 0; warp < maxWarps; ++warp) {
        if (arrived.warp(warp)) {
            raiseTo(joint, m_warpsSeen[warp]);
            joint[warp] = m_arrivals[warp];
        }
    }
    for (unsigned warp = 0; warp < maxWarps; ++warp)
        if (waited.warp(warp))
            m_warpsSeen[warp] = joint;
    if (m_hasNews)
        shareFencing(arrived, waited);
}

void Order::teamMet(unsigned warp, uint32_t team, bool isSyncWarp)
{
    m_hasFinerOrder = true;
    const uint32_t living = m_block.view->living().warp(warp);
    m_met.meet(warp, team, (living & ~team) == 0, ++m_now);
    if (isSyncWarp)
        m_synced.meet(warp, team, (living & ~team) == 0, m_now);
    if (m_hasNews) {
        LaneMask lanes;
        lanes.addToWarp(warp, team & living);
        shareFencing(lanes, lanes);
    }
}

void Order::listen(const LaneMask &lanes)
{
    m_listeners |= lanes;
    m_hasBlockListened = true;
}

void Order::fence(const LaneMask &lanes, bool isBlockScoped)
{
    ++m_now;
    m_hasNews = true;
    lanes.forEach([&](unsigned lane) {
        m_fencing[lane].block = m_now;
        if (!isBlockScoped)
            m_fencing[lane].device = m_now;
    });
}

// Acquiring takes no fence: NVIDIA's own examples have none after the atomic that finds the last block.
void Order::signal(const cpu::Access &access, Role role)
{
    constexpr uint64_t workOfSignal = 40;
    Signals &signals = m_block.launch.signals;
    const uint64_t owner = access.region.space == ptx::Space::Shared ? m_block.index : 0;
    m_hasNews = true;
    access.lanes.forEach([&](unsigned lane) {
        m_block.work += workOfSignal;
        Fencing &fencing = m_fencing[lane];
        const uint64_t address = access.region.address + access.offsetOf(lane);
        if (isAmong(role, listenRoles))
            signals.acquire({address, owner}, fencing.knowledge);
        const bool isRepeat = fencing.lastFlag == address && fencing.lastRelease == m_now;
        if (!isAmong(role, signalRoles) || fencing.block == 0 || isRepeat)
            return;
        fencing.lastFlag = address;
        fencing.lastRelease = m_now;
        const unsigned warp = lane / warpLanes;
        signals.release(
            {address, owner}, m_block.index,
            {.lane = lane,
             .time = m_now,
             .blockSeen = std::max(m_lastBarrier, m_warpsSeen.empty() ? 0 : std::ranges::max(m_warpsSeen[warp])),
             .warpSeen = std::max(m_met.whole[warp], m_met.byLane.empty() ? 0 : std::ranges::max(m_met.byLane[lane])),
             .blockFence = fencing.block,
             .deviceFence = fencing.device},
            fencing.knowledge);
    });
}

} // namespace wg::check
