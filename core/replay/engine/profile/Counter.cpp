#include "core/replay/engine/profile/Counter.h"

#include "core/base/Phrase.h"
#include "core/replay/engine/Stage.h"

#include <algorithm>
#include <atomic>

namespace wg::replay {
namespace {

using cpu::OpKind;

/// Of equals the earlier thread stands, so that the result does not depend on which core ran what.
void keepHigher(ThreadPeak &peak, const ThreadPeak &other, Dim3 grid)
{
    if (other.count > peak.count ||
        (other.count == peak.count && grid.indexOf(other.thread.id.block) < grid.indexOf(peak.thread.id.block)))
        peak = other;
}

} // namespace

void OpTally::offer(const WarpAccess &access, const Array *array, Dim3 grid)
{
    const auto rank = [grid](const WarpAccess &each) {
        return std::tuple(each.cost - each.idealCost, std::popcount(each.lanes), ~grid.indexOf(each.first.id.block));
    };
    if (!worst || rank(access) > rank(*worst)) {
        worst = access;
        worstArray = array;
    }
}

LaunchTally::LaunchTally(const Take &take, bool countsMemory, bool countsThreads)
    : take(take), kernel(take.kernel(!countsMemory)), countsMemory(countsMemory), countsThreads(countsThreads),
      startsRun(kernel.facts.size() + 1), ops(kernel.facts.size())
{
    const cpu::Program &program = *kernel.program;
    startsRun[0] = startsRun[program.entry] = true;
    for (const cpu::Op &op : program.ops) {
        if (op.jumps())
            startsRun[op.target] = true;
        for (const uint32_t target : op.kind == OpKind::Switch ? op.targets : std::span<const uint32_t>())
            startsRun[target] = true;
        if (op.jumps() || op.kind == OpKind::Switch || op.kind == OpKind::Return || op.kind == OpKind::Exit ||
            op.kind == OpKind::Trap)
            startsRun[program.indexOf(op) + 1] = true;
    }
    if (!countsMemory)
        return;
    merges = mergesOf(program);
    for (const auto &[address, array] : take.stage().arrays())
        touched[address].resize(2 * (take.stage().regionAt(address)->bytes / sectorBytes + 1));
}

Counter::Counter(LaunchTally &launch)
    : Witness(launch.kernel), m_launch(launch),
      m_warps(unsigned(launch.take.launch().block.volume() + cpu::warpLanes - 1) / cpu::warpLanes),
      m_ops(launch.ops.size()), m_outcomes(launch.ops.size())
{}

Counter::~Counter()
{
    const std::lock_guard lock(m_launch.mutex);
    const Dim3 grid = m_launch.take.launch().grid;
    for (size_t index = 0; index < m_ops.size(); ++index) {
        const OpTally &own = m_ops[index];
        OpTally &all = m_launch.ops[index];
        all.warps += own.warps;
        all.lanes += own.lanes;
        all.counts += own.counts;
        std::ranges::transform(all.laneAccesses, own.laneAccesses, all.laneAccesses.begin(), std::plus());
        if (own.worst)
            all.offer(*own.worst, own.worstArray, grid);
    }
    for (size_t kind = 0; kind < m_peaks.size(); ++kind)
        keepHigher(m_launch.peaks[kind], m_peaks[kind], grid);
}

bool Counter::watches(const LaunchTally &launch, const cpu::Op &op)
{
    return launch.startsRun[launch.kernel.program->indexOf(op)] ||
           (launch.countsMemory && (op.kind == OpKind::Branch || Witness::watches(op)));
}

void Counter::blockStarted(cpu::BlockView &view)
{
    Witness::blockStarted(view);
    for (std::vector<uint64_t> &counts : m_byThread)
        counts.assign(m_launch.countsThreads ? m_warps * cpu::warpLanes : 0, 0);
}

void Counter::blockFinished()
{
    const Take &take = m_launch.take;
    for (size_t kind = 0; m_launch.countsThreads && kind < m_peaks.size(); ++kind) {
        const auto most = std::ranges::max_element(m_byThread[kind]);
        const ThreadId id{m_view->blockIndex(), take.launch().block.at(most - m_byThread[kind].begin())};
        keepHigher(m_peaks[kind], {*most, {take.index(), id}}, take.launch().grid);
    }
}

/// What happens in a library's function counts for the user's call of it.
OpTally &Counter::tallyOf(const cpu::Op &op, unsigned lane)
{
    return m_ops[m_callers.siteOf(op, lane)];
}

void Counter::before(const cpu::Op &op, const cpu::LaneMask &lanes)
{
    const uint32_t index = m_kernel.program->indexOf(op);
    for (unsigned warp = 0; m_launch.startsRun[index] && warp < m_warps; ++warp) {
        m_ops[index].warps += lanes.warp(warp) != 0;
        m_ops[index].lanes += std::popcount(lanes.warp(warp));
    }
    if (!m_launch.countsMemory)
        return;
    Witness::before(op, lanes);
    // An instruction's guard is a branch only here: a GPU runs it with some lanes switched off.
    if (op.kind != OpKind::Branch || m_view->isUniform(op.inputs[0]) || !op.instruction ||
        op.instruction->opcode != "bra")
        return;
    const cpu::LaneMask taken = m_view->predicate(op.inputs[0]) & lanes;
    uint64_t &divergent = tallyOf(op, lanes.first()).counts.divergentBranches;
    for (unsigned warp = 0; warp < m_warps; ++warp)
        divergent += taken.warp(warp) != 0 && taken.warp(warp) != lanes.warp(warp);
}

void Counter::measure(const cpu::Access &access, int64_t base, Outcome &outcome, OpTally &tally)
{
    const Take &take = m_launch.take;
    const bool isShared = access.region.space == ptx::Space::Shared;
    const bool isWrite = access.op.kind == OpKind::Store;
    const Merge &merge = m_launch.merges[m_kernel.program->indexOf(access.op)];
    outcome.offsets = access.offsets;
    outcome.region = &access.region;
    outcome.lanes = access.lanes;
    outcome.sectors.clear();
    Counts &counts = outcome.counts = {};
    for (unsigned number = 0; number < m_warps * merge.parts.size(); ++number) {
        const unsigned warp = number % m_warps;
        const int64_t start = base + merge.parts[number / m_warps];
        Request request{access.lanes.warp(warp), merge.bytes ? merge.bytes : access.bytes};
        if (request.lanes == 0)
            continue;
        for (uint32_t lanes = request.lanes; lanes != 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            request.addresses[lane] = (start + access.offsets[warp * cpu::warpLanes + lane]) & -int64_t{request.bytes};
        }
        const Cost cost = isShared ? wavefrontsOf(request, isWrite) : sectorsOf(request, outcome.sectors);
        if (access.op.kind == OpKind::Atomic) {
            ++counts.atomicRequests;
            continue;
        }
        ++(isShared ? counts.sharedRequests : counts.globalRequests);
        (isShared ? counts.sharedWavefronts : counts.globalSectors) += cost.actual;
        (isShared ? counts.bankConflicts : counts.idealSectors) += isShared ? cost.actual - cost.ideal : cost.ideal;
        const std::optional<WarpAccess> &worst = tally.worst;
        if (worst && std::pair(cost.actual - cost.ideal, std::popcount(request.lanes)) <=
                         std::pair(worst->cost - worst->idealCost, std::popcount(worst->lanes)))
            continue;
        const Array *array = take.arrayOf(access.region);
        tally.offer(
            {.array = array ? array->name : phrase("memory"),
             .isShared = isShared,
             .isWrite = isWrite,
             .first = {take.index(), {m_view->blockIndex(), take.launch().block.at(uint64_t{warp} * cpu::warpLanes)}},
             .lanes = request.lanes,
             .bytes = request.bytes,
             .addresses = {request.addresses.begin(), request.addresses.end()},
             .cost = cost.actual,
             .idealCost = cost.ideal},
            array, take.launch().grid);
    }
    for (int64_t &sector : outcome.sectors)
        sector -= (base & -period) / sectorBytes;
}

void Counter::access(const cpu::Access &access)
{
    const cpu::Region &region = access.region;
    const uint32_t index = m_kernel.program->indexOf(access.op);
    const bool isGlobal = region.space == ptx::Space::Global;
    if (!m_launch.countsMemory || (!isGlobal && region.space != ptx::Space::Shared) ||
        m_launch.merges[index].isAbsorbed)
        return;
    OpTally &tally = tallyOf(access.op, access.lanes.first());
    const int64_t base = access.base + region.offset;
    Outcome *outcome = &m_passing;
    if (access.stable) {
        m_outcomes[index].resize(period);
        std::unique_ptr<Outcome> &known = m_outcomes[index][base & (period - 1)];
        outcome = (known ? known : known = std::make_unique<Outcome>()).get();
    }
    if (!access.stable || outcome->offsets != access.offsets || outcome->region != &region ||
        outcome->lanes != access.lanes)
        measure(access, base, *outcome, tally);
    tally.counts += outcome->counts;
    if (!isGlobal)
        return;

    const size_t kind = access.op.kind == OpKind::Load ? 0 : access.op.kind == OpKind::Store ? 1 : 2;
    if (const auto marks = m_launch.touched.find(region.address); marks != m_launch.touched.end()) {
        const int64_t start = (base & -period) / sectorBytes + int64_t(kind == 0 ? 0 : marks->second.size() / 2);
        for (const int64_t sector : outcome->sectors)
            if (const std::atomic_ref mark(marks->second[start + sector]); !mark.load(std::memory_order_relaxed))
                mark.store(1, std::memory_order_relaxed);
    }
    if (m_launch.countsThreads) {
        tally.laneAccesses[kind] += access.lanes.count();
        access.lanes.forEach([counts = m_byThread[kind].data()](unsigned lane) { ++counts[lane]; });
    }
}

} // namespace wg::replay
