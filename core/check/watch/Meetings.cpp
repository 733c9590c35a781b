#include "core/check/watch/Meetings.h"

#include "core/ptx/Module.h"

#include <algorithm>

namespace wg::check {

using cpu::LaneMask;
using cpu::Op;
using cpu::warpLanes;

Meetings::Meetings(WatchedBlock &block) : m_block(block) {}

void Meetings::start()
{
    m_turns.clear();
    m_waiting.clear();
}

void Meetings::branch(const Op &op, const LaneMask &lanes)
{
    const LaneMask holds = m_block.view->predicate(op.inputs[0]) & lanes;
    if (lanes == m_block.view->living() && (holds == lanes || !holds.any()))
        return;
    m_block.work += m_block.lanes;
    m_block.callers.forEachGroup(lanes, [&](const LaneMask &group, uint32_t frame) {
        Turns &turns = m_turns[{m_block.kernel.program->indexOf(op), frame}];
        for (std::vector<uint32_t> &counts : turns)
            counts.resize(m_block.lanes);
        group.forEach([&](unsigned lane) { ++turns[holds.test(lane) != op.negated][lane]; });
    });
}

std::vector<uint32_t> Meetings::detoursAround(uint32_t op, uint32_t frame) const
{
    std::vector<uint32_t> counts;
    for (;; op = m_block.callers[frame].call, frame = m_block.callers[frame].parent) {
        for (const Detour &detour : m_block.kernel.facts[op].detours) {
            if (const auto turns = m_turns.find({detour.branch, frame}); turns != m_turns.end()) {
                counts.resize(m_block.lanes);
                std::ranges::transform(counts, turns->second[detour.whenTaken], counts.begin(), std::plus());
            }
        }
        if (frame == 0)
            return counts;
    }
}

void Meetings::blockMet(std::span<const cpu::Waiters> waiters)
{
    // A barrier is told by the user's calls that led to it. Inside a library, any will do.
    using Identity = std::pair<const Op *, uint32_t>;
    const Kernel &kernel = m_block.kernel;
    std::optional<Identity> first;
    const Op *firstOp = nullptr;
    unsigned firstLane = 0;
    bool isSplit = false;
    for (const cpu::Waiters &each : waiters) {
        const Op &op = *each.op;
        const Place place = kernel.factsOf(op).place;
        const bool isOwnAssembly = place && op.instruction->location.file == place.file &&
                                   op.instruction->opcode == "barrier" && !op.instruction->has("aligned");
        if (isOwnAssembly) {
            m_turns.clear();
            return;
        }
        m_block.callers.forEachGroup(each.lanes, [&](const LaneMask &lanes, uint32_t frame) {
            const Identity identity{place ? &op : nullptr, m_block.callers[frame].userFrame};
            if (!first) {
                first = identity;
                firstOp = &op;
                firstLane = lanes.first();
            }
            if (identity == *first)
                return;
            isSplit = true;
            uint32_t sites[] = {m_block.callers.siteOf(*firstOp, firstLane), m_block.callers.siteOf(op, lanes.first())};
            uint32_t frames[] = {first->second, identity.second};
            // Where one function holds the barrier, its callers are what differs.
            while (sites[0] == sites[1] && frames[0] != frames[1]) {
                for (const int side : {0, 1}) {
                    sites[side] = m_block.callers[frames[side]].call;
                    frames[side] = m_block.callers[m_block.callers[frames[side]].parent].userFrame;
                }
            }
            lanes.forEach([&](unsigned lane) {
                m_block.note({Cause::SplitBarrier, sites[1], sites[0]}, lane, {.other = {m_block.index, firstLane}});
            });
        });
    }
    if (!isSplit && !m_turns.empty())
        checkSkipped(*firstOp, m_block.callers.frameOf(firstLane), m_block.view->living());
    m_turns.clear();
}

void Meetings::checkSkipped(const Op &op, uint32_t frame, const LaneMask &lanes)
{
    const std::vector<uint32_t> counts = detoursAround(m_block.kernel.program->indexOf(op), frame);
    if (counts.empty())
        return;
    unsigned waiter = lanes.first();
    lanes.forEach([&](unsigned lane) { waiter = counts[lane] < counts[waiter] ? lane : waiter; });
    const uint32_t site = m_block.callers.siteOf(op, waiter);
    for (unsigned lane = 0; lane < m_block.lanes; ++lane)
        if (counts[lane] > counts[waiter])
            m_block.note({Cause::SkippedBarrier, site}, lane, {.other = {m_block.index, waiter}});
}

void Meetings::arriveAtWarpOp(const Op &op, const LaneMask &lanes)
{
    m_waiting.push_back({lanes, &op});
    const cpu::BlockView &view = *m_block.view;
    const cpu::Slot slot = op.inputs.back();
    const bool isUniform = view.isUniform(slot);
    const auto common = uint32_t(view.value(slot, lanes.first()));
    for (unsigned warp = 0; warp * warpLanes < m_block.lanes; ++warp) {
        if (isUniform && (common & lanes.warp(warp)) == UINT32_MAX) {
            std::fill_n(&m_masks[warp * warpLanes], warpLanes, common);
            continue;
        }
        for (uint32_t left = lanes.warp(warp); left; left &= left - 1) {
            const unsigned lane = warp * warpLanes + std::countr_zero(left);
            const uint32_t mask = m_masks[lane] = isUniform ? common : uint32_t(view.value(slot, lane));
            if (!(mask >> lane % warpLanes & 1))
                m_block.note({Cause::LaneNotInMask, m_block.callers.siteOf(op, lane)}, lane, {.mask = mask});
        }
    }
}

void Meetings::warpsMet(const cpu::Waiters &waiters)
{
    for (cpu::Waiters &waiting : m_waiting)
        waiting.lanes -= waiters.lanes;
    std::erase_if(m_waiting, [](const cpu::Waiters &waiting) { return !waiting.lanes.any(); });
    if (m_turns.empty() || m_block.view->living().count() == m_block.lanes)
        return;
    m_block.callers.forEachGroup(
        waiters.lanes, [&](const LaneMask &lanes, uint32_t frame) { checkSkippedInWarp(*waiters.op, frame, lanes); });
}

void Meetings::checkSkippedInWarp(const Op &op, uint32_t frame, const LaneMask &lanes)
{
    std::optional<std::vector<uint32_t>> counts;
    lanes.forEach([&](unsigned lane) {
        const unsigned warp = lane / warpLanes;
        for (uint32_t gone = m_masks[lane] & ~m_block.view->living().warp(warp); gone; gone &= gone - 1) {
            const unsigned other = warp * warpLanes + std::countr_zero(gone);
            if (!counts)
                counts = detoursAround(m_block.kernel.program->indexOf(op), frame);
            if (other >= counts->size())
                return;
            if ((*counts)[other] > (*counts)[lane]) {
                m_block.note({Cause::SkippedCollective, m_block.callers.siteOf(op, lane)}, lane,
                             {.other = {m_block.index, other}, .mask = m_masks[lane]});
                return;
            }
        }
    });
}

void Meetings::submitWaiting()
{
    const std::lock_guard lock(m_block.launch.mutex);
    for (const auto &[lanes, op] : m_waiting) {
        const unsigned lane = lanes.first();
        const unsigned warp = lane / warpLanes;
        uint32_t missing = m_masks[lane] & ~lanes.warp(warp);
        // Those that are here with another mask are as good as missing.
        for (uint32_t left = lanes.warp(warp) & m_masks[lane]; left; left &= left - 1)
            if (m_masks[warp * warpLanes + std::countr_zero(left)] != m_masks[lane])
                missing |= left & -left;
        const Thread other{m_block.index, warp * warpLanes + std::countr_zero(missing)};
        m_block.launch.waiting[{Cause::StuckCollective, m_block.callers.siteOf(*op, lane)}].merge(
            {.example = {.thread = {m_block.index, lane}, .other = other, .mask = m_masks[lane]},
             .rank = m_block.index,
             .count = lanes.count(),
             .threads = lanes.count()});
    }
}

} // namespace wg::check
