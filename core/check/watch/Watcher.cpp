#include "core/check/watch/Watcher.h"

#include "core/check/watch/Races.h"
#include "core/check/watch/UnsetLanes.h"
#include "core/check/watch/UnsetMemory.h"
#include "core/check/watch/Whereabouts.h"

#include <algorithm>
#include <utility>

namespace wg::check {
namespace {

using cpu::LaneMask;
using cpu::Op;
using cpu::OpKind;

/// Hands each event to the checks that need it.
class Watcher final : public cpu::Observer
{
public:
    explicit Watcher(WatchedLaunch &launch)
        : m_block(launch), m_order(m_block), m_races(m_block, m_order), m_meetings(m_block), m_registers(m_block),
          m_memory(m_block, m_registers), m_lanes(m_block, m_registers, m_meetings), m_whereabouts(m_block),
          m_workOfOp(12 + m_block.lanes / 32)
    {}

    /// A launch that ends early leaves its blocks unfinished, and what they have shown still counts.
    ~Watcher() override
    {
        m_block.submit();
        m_meetings.submitWaiting();
        m_whereabouts.submit();
    }

    void blockStarted(cpu::BlockView &view) override
    {
        m_block.start(view);
        m_order.start();
        m_races.forgetShared();
        m_meetings.start();
        m_registers.start();
        m_memory.start();
        m_block.work = workOfBlock;
        m_workOfBlock = 0;
    }

    void blockFinished() override
    {
        m_races.stored();
        m_block.submit();
        m_whereabouts.finish();
        m_block.launch.checkedBlocks += m_block.isFullyChecked;
    }

    void before(const Op &op, const LaneMask &lanes) override
    {
        m_races.stored();
        m_whereabouts.reach(op);
        if ((m_block.work += m_workOfOp) > workBetweenTests)
            testWork(op, lanes);
        m_registers.before(op, lanes);
        if (op.kind > OpKind::Load)
            beforeRareOp(op, lanes);
    }

    void access(const cpu::Access &access) override
    {
        m_block.work += m_block.lanes / 2;
        if (access.region.space == ptx::Space::Local) {
            m_memory.accessLocal(access);
            return;
        }
        const OpFacts &facts = m_block.kernel.factsOf(access.op);
        if (facts.mayTakeOver)
            m_order.listen(access.lanes);
        if (m_block.kernel.hasFences && isAmong(facts.role, listenRoles | signalRoles))
            m_order.signal(access, facts.role);
        Array *array = m_block.arrayOf(access.region);
        if (!array)
            return;
        m_memory.access(access, *array);
        if (!array->history)
            return;
        if (facts.place) {
            m_races.access(access, *array, m_block.kernel.program->indexOf(access.op));
            return;
        }
        m_block.callers.forEachGroup(access.lanes, [&](const LaneMask &lanes, uint32_t frame) {
            m_races.access({access.op, access.region, lanes, access.bytes, access.base, access.offsets, access.stable},
                           *array, m_block.callers.siteOf(frame));
        });
    }

    void badAccess(const cpu::BadAccess &access) override
    {
        using Reason = cpu::BadAccess::Reason;
        const Cause cause = access.reason == Reason::OutOfBounds  ? Cause::OutOfBounds
                            : access.reason == Reason::Misaligned ? Cause::Misaligned
                            : access.reason == Reason::Freed      ? Cause::Freed
                            : access.reason == Reason::Wild       ? Cause::Wild
                                                                  : Cause::ReadOnly;
        Evidence &evidence = m_block.note({cause, m_block.callers.siteOf(access.op, access.lane), 0,
                                           access.region ? WatchedBlock::keyOf(*access.region) : 0},
                                          access.lane,
                                          {.role = m_block.kernel.factsOf(access.op).role,
                                           .bytes = access.bytes,
                                           .offset = access.offset,
                                           .arrayBytes = access.region ? access.region->bytes : 0});
        evidence.addOffset(access.offset);
        if (uint64_t(access.offset) / access.bytes != m_block.index * m_block.lanes + access.lane)
            evidence.traits |= Evidence::OffThreadIndex;
        if (cause == Cause::Misaligned && access.op.kind != OpKind::Load)
            m_memory.excuse(access);
    }

    void barrierReleased(std::span<const cpu::Waiters> waiters) override
    {
        m_whereabouts.leaveBarrier(waiters);
        LaneMask missing = m_block.view->living();
        for (const auto &[lanes, op] : waiters)
            if (op->barrier != cpu::BarrierMode::Arrive)
                missing -= lanes;
        if (missing.any()) {
            m_order.someWarpsMet(waiters);
            return;
        }
        if (std::ranges::none_of(waiters, [&](const cpu::Waiters &each) { return countsThreads(*each.op); }))
            m_meetings.blockMet(waiters);
        m_order.blockMet();
        m_races.forgetShared();
    }

    void warpsMet(std::span<const cpu::Waiters> waiters) override
    {
        LaneMask all;
        for (const cpu::Waiters &each : waiters)
            all |= each.lanes;
        for (const cpu::Waiters &each : waiters) {
            m_meetings.warpsMet(each);
            m_lanes.met(each, all);
        }
        for (unsigned warp = 0; warp * cpu::warpLanes < m_block.lanes; ++warp) {
            for (uint32_t left = all.warp(warp); left;) {
                const uint32_t team =
                    m_meetings.maskOf(warp * cpu::warpLanes + std::countr_zero(left)) | (left & -left);
                m_order.teamMet(warp, team, !waiters.front().op->warp);
                left &= ~team;
            }
        }
    }

    void allocated(const cpu::Region &region) override
    {
        Array &array = m_block.launch.arrays[region.address] = {.bytes = region.bytes, .set = SetBytes(region.bytes)};
        if (!m_heapUsage)
            m_heapUsage = m_block.kernel.usageOf(0);
        array.beginLaunch(*m_heapUsage);
    }

    void freed(const cpu::Region &region) override { m_block.launch.arrays.erase(region.address); }

private:
    static constexpr uint64_t workOfBlock = 300;
    static constexpr uint64_t workBetweenTests = 1 << 22;

    bool countsThreads(const Op &barrier) const
    {
        const std::vector<cpu::Constant> &constants = m_block.kernel.program->constants;
        const cpu::Slot count = barrier.inputs[1];
        return count >= constants.size() || constants[count].kind != cpu::Constant::Kind::Literal ||
               constants[count].value != 0;
    }

    void beforeRareOp(const Op &op, const LaneMask &lanes)
    {
        const OpFacts &facts = m_block.kernel.factsOf(op);
        if (facts.releases)
            m_order.fence(lanes, facts.isBlockScoped);
        if (facts.mayTakeOver)
            m_order.listen(lanes);
        if (facts.startsDetour)
            m_meetings.branch(op, lanes);
        switch (op.kind) {
        case OpKind::Call:
        case OpKind::Return: m_block.callers.follow(op, lanes); break;
        case OpKind::Enter: m_memory.enter(op, lanes); break;
        case OpKind::Barrier:
            m_whereabouts.arriveAtBarrier(op, lanes);
            if (countsThreads(op))
                m_order.warpsArrived(lanes);
            break;
        case OpKind::Warp:
            m_block.work += m_block.lanes;
            m_meetings.arriveAtWarpOp(op, lanes);
            m_lanes.arrive(op, lanes);
            break;
        default: break;
        }
    }

    void testWork(const Op &op, const LaneMask &lanes)
    {
        WatchedLaunch &launch = m_block.launch;
        m_workOfBlock += m_block.work;
        launch.work += std::exchange(m_block.work, 0);
        if (m_workOfBlock > launch.blockWorkLimit || launch.work > launch.launchWorkLimit)
            throw WorkExceeded{
                m_block.callers.siteOf(op, lanes.first()), {m_block.index, lanes.first()}, lanes.count()};
    }

    WatchedBlock m_block;
    Order m_order;
    Races m_races;
    Meetings m_meetings;
    UnsetRegisters m_registers;
    UnsetMemory m_memory;
    UnsetLanes m_lanes;
    Whereabouts m_whereabouts;
    const uint64_t m_workOfOp;
    uint64_t m_workOfBlock = 0;
    std::optional<Usage> m_heapUsage;
};

} // namespace

std::unique_ptr<cpu::Observer> makeWatcher(WatchedLaunch &launch)
{
    return std::make_unique<Watcher>(launch);
}

} // namespace wg::check
