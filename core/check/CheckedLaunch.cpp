#include "core/check/CheckedLaunch.h"

#include "core/base/Phrase.h"
#include "core/base/Prose.h"
#include "core/check/report/Wording.h"
#include "core/check/watch/Watcher.h"
#include "core/cpu/CpuDevice.h"
#include "core/cpu/Words.h"

#include <algorithm>

namespace wg::check {
namespace {

/// So much of each launch runs on one core, where its findings come out the same way every time.
constexpr uint64_t serialWork = 20'000'000;
constexpr uint64_t shareAfterAMistake = 16;
constexpr uint64_t largestBatch = 1 << 20;
/// Later blocks may be far more work than those seen so far, so batches grow no faster than this.
constexpr uint64_t batchGrowth = 8;
constexpr uint64_t maxGlobalStamps = 1 << 23;

/// As many as a large GPU holds at a time. Blocks that wait for each other count on no more than that.
uint64_t residentBlocks(Dim3 block)
{
    constexpr uint64_t multiprocessors = 160;
    const device::Properties limits;
    return multiprocessors *
           std::min<uint64_t>(limits.blocksPerMultiprocessor, limits.threadsPerMultiprocessor / block.volume());
}

std::vector<WatchedLaunch::SharedArray> sharedArraysOf(const Scene &scene)
{
    std::vector<WatchedLaunch::SharedArray> arrays;
    for (const cpu::Region &region : scene.kernel.program->sharedRegions)
        arrays.push_back({region.address, arrays.empty() ? scene.launch.dynamicSharedBytes : region.bytes,
                          scene.kernel.usageOf(scene.kernel.pointers.ofVariable(region.name))});
    return arrays;
}

} // namespace

CheckedLaunch::CheckedLaunch(cpu::CpuDevice &device, const Scene &scene, Arrays &arrays, std::optional<uint64_t> budget)
    : m_device(device), m_scene(scene),
      m_budget(budget), m_watched{.kernel = scene.kernel,
                                  .launch = scene.launch,
                                  .arrays = arrays,
                                  .sharedArrays = sharedArraysOf(scene),
                                  .ledger = Ledger(maxGlobalStamps, unsigned(scene.launch.block.volume())),
                                  .blockWorkLimit = budget.value_or(UINT64_MAX),
                                  .launchWorkLimit = budget && scene.kernel.waits ? 2 * *budget : UINT64_MAX},
      m_order(scene.launch.grid, scene.kernel.waits)
{}

bool CheckedLaunch::needsOneWorker() const
{
    // The order of tickets must be that of their records, and what follows a race depends on who won it.
    const auto takesTickets = [](const auto &each) {
        return each.second.history && each.second.usage.roles & updateRoles;
    };
    const auto isRace = [](const auto &each) { return each.first.cause == Cause::Race; };
    return m_scene.kernel.needsOneWorker() || m_watched.work < serialWork ||
           (m_scene.kernel.hasTickets && std::ranges::any_of(m_watched.arrays, takesTickets)) ||
           std::ranges::any_of(m_watched.dossier, isRace);
}

uint64_t CheckedLaunch::plannedBlocks() const
{
    const uint64_t all = m_scene.launch.grid.volume();
    if (!m_budget || m_order.taken() == 0)
        return all;
    const uint64_t affordable = *m_budget / (m_watched.work / m_order.taken() + 1);
    if (affordable >= all)
        return all;
    // A sample's counts are partial anyway, so the student need not wait for more of a mistake that has been seen.
    return m_watched.dossier.empty() ? affordable : affordable / shareAfterAMistake;
}

uint64_t CheckedLaunch::nextBatchSize() const
{
    const uint64_t taken = m_order.taken();
    if (m_scene.kernel.program->synchronisesGrid)
        return m_order.left();
    if (taken == 0)
        return m_scene.kernel.waits ? residentBlocks(m_scene.launch.block) : 1;
    const uint64_t work = m_watched.work;
    uint64_t size = std::min(taken * batchGrowth, largestBatch);
    if (work < serialWork)
        size = std::min(size, (serialWork - work) / (work / taken + 1) + 1);
    // The first and the last block are checked whatever they cost.
    const uint64_t planned = std::max<uint64_t>(plannedBlocks(), 2);
    return planned > taken ? std::min(size, planned - taken) : 0;
}

void CheckedLaunch::runBatch(const device::LaunchControl &control, Outcome &outcome)
{
    device::LaunchControl batchControl = control;
    if (control.progress)
        batchControl.progress = [&, before = m_order.taken(), planned = plannedBlocks()](uint64_t done, uint64_t) {
            control.progress(before + done, std::max(planned, before + done));
        };
    runBlocks(m_order.take(nextBatchSize()), batchControl, outcome);
}

void CheckedLaunch::runBlocks(std::span<const uint64_t> blocks, const device::LaunchControl &control, Outcome &outcome)
{
    m_watched.isParallel = !needsOneWorker();
    m_watched.waiting.clear();
    try {
        const device::LaunchResult result = m_device.observe(m_scene.kernel.program, m_scene.launch, control,
                                                             {.makeObserver = [&] { return makeWatcher(m_watched); },
                                                              .blocks = blocks,
                                                              .workers = m_watched.isParallel ? 0U : 1U});
        outcome.result.milliseconds += result.milliseconds;
        outcome.result.fault = result.fault;
        if (outcome.result.fault)
            placeInUsersCode(*outcome.result.fault);
        outcome.result.cancelled = result.cancelled;
        outcome.wasCutShort = result.fault || result.cancelled;
    } catch (const WorkExceeded &stop) {
        outcome.wasCutShort = true;
        outcome.unfinished = m_scene.findingFor(FindingKind::Timeout, {.site = stop.site},
                                                {.example = {.thread = stop.thread}, .count = stop.threads});
        outcome.unfinished->message = cpu::stillRunning(m_scene.spell(stop.thread));
    }
}

void CheckedLaunch::placeInUsersCode(Finding &fault) const
{
    if (!fault.thread)
        return;
    const auto block = m_watched.halts.find(m_scene.launch.grid.indexOf(fault.thread->block));
    if (block == m_watched.halts.end())
        return;
    const auto lane = unsigned(m_scene.launch.block.indexOf(fault.thread->thread));
    const auto own = std::ranges::find_if(block->second, [&](const auto &halt) { return halt.lanes.test(lane); });
    if (own == block->second.end() || m_scene.lineOf(own->site) == 0)
        return;
    const Finding placed = m_scene.findingFor(fault.kind, {.site = own->site}, {});
    fault.file = placed.file;
    fault.line = placed.line;
    for (const WatchedLaunch::Halt &halt : block->second)
        if (fault.kind == FindingKind::Deadlock && halt.isAtBarrier && halt.site != own->site)
            fault.otherLine = m_scene.lineOf(halt.site);
}

CheckedLaunch::Outcome CheckedLaunch::run(const device::LaunchControl &control)
{
    Outcome outcome;
    while (!outcome.wasCutShort && m_order.left() != 0 && nextBatchSize() != 0)
        runBatch(control, outcome);
    conclude(outcome);
    return outcome;
}

CheckedLaunch::Outcome CheckedLaunch::runOnly(uint64_t block, const device::LaunchControl &control)
{
    Outcome outcome;
    runBlocks({&block, 1}, control, outcome);
    conclude(outcome);
    return outcome;
}

void CheckedLaunch::conclude(Outcome &outcome)
{
    std::optional<Finding> &fault = outcome.result.fault;
    const bool isDeadlock = fault && fault->kind == FindingKind::Deadlock;
    const bool isStuckInWarp = isDeadlock && !m_watched.waiting.empty();
    if (isStuckInWarp)
        m_watched.dossier.merge(m_watched.waiting);
    outcome.findings = findingsOf(m_scene, m_watched.dossier);
    // Blocks may have been waiting for one that the batch left out.
    if (isDeadlock && !isStuckInWarp && m_order.left() != 0 && m_scene.kernel.program->polls && !m_scene.kernel.waits)
        fault.reset();
    // The device counts the blocks of one batch.
    if (fault && fault->kind == FindingKind::Timeout && m_scene.launch.grid.volume() > 1) {
        fault->message = sentences({phrase("The time limit ran out during the checks, with {} of {} blocks checked.",
                                           m_watched.checkedBlocks.load(), m_scene.launch.grid.volume()),
                                    fault->thread ? cpu::stillRunning(m_scene.spell(*fault->thread)) : ""});
    }
    if (isStuckInWarp)
        fault = *std::ranges::find(outcome.findings, FindingKind::WarpMask, &Finding::kind);
    else if (fault)
        outcome.findings.push_back(*fault);
    // A block that ends in a fault has been checked as far as it runs.
    outcome.checkedBlocks = m_watched.checkedBlocks + (fault && fault->kind != FindingKind::Timeout ? 1 : 0);
    outcome.work = m_watched.work;
}

} // namespace wg::check
