#include "core/run/engine/Watchdog.h"

#include "core/base/Phrase.h"
#include "core/gpu/Attribute.h"
#include "core/program/Replay.h"
#include "core/run/Devices.h"
#include "core/run/engine/CpuPass.h"
#include "core/run/engine/Programs.h"
#include "core/run/engine/Stopwatch.h"

#include <algorithm>

namespace wg::run {
namespace {

/// Windows allows 2 s, and X on Linux a few more.
constexpr double watchdogMilliseconds = 2000;
/// A smaller launch is not worth delaying for a trial.
constexpr double fewestThreads = 1 << 17;
constexpr double trialSeconds = 0.4;
/// One core of the CPU device keeps pace with about this many cycles a second of one CUDA core, on the kernels of
/// tests/bench_cpu that fill a card.
constexpr double cudaCyclesPerCore = 2.5e10;

double threadsOf(const lab::Launch &launch)
{
    return double(launch.grid.volume()) * double(launch.block.volume());
}

/// How long one core of the CPU device would take over the launch that it was in when the trial ended.
struct Trial {
    double coreMilliseconds = 0;
    int line = 0;
};

Trial tryOnCpu(const Build &build, HostValues &values)
{
    CpuPass pass(build, values, os::availableMemory());
    pass.place();
    const double cores = pass.execution().device().properties().multiprocessors;

    Trial trial;
    std::stop_source stop;
    Execution::Tally tally;
    const Stopwatch watch;
    const auto launches = double(lab::countLaunches(build.plan));
    const auto onProgress = [&](const Progress &progress) {
        const double share = *progress.fraction * launches - double(tally.launches);
        if (share > 1e-15)
            trial = {(watch.milliseconds() - tally.milliseconds) / share * cores, progress.line};
        stop.request_stop();
    };
    try {
        pass.execution().runSteps(tally, {stop.get_token(), secondsFromNow(trialSeconds)}, onProgress);
    } catch (const Interrupted &interrupted) {
        // Not one block has finished, so each takes at least this long.
        if (interrupted.fault && interrupted.fault->kind == FindingKind::Timeout && tally.launches == 0) {
            const lab::Launch &first = build.plan.launches.front();
            trial = {watch.milliseconds() * double(first.grid.volume()), first.line};
        }
    }
    return trial;
}

Trial tryOnCpu(program::Recording recording, const program::Step &launch, CompileCache &cache)
{
    std::erase_if(recording.steps, [](const program::Step &step) { return step.kind == program::Step::Kind::Launch; });
    recording.steps.push_back(launch);
    cpu::CpuDevice device(os::availableMemory());
    device.setHeapBytes(recording.heapBytes);
    program::Replay replay(device, recording, compileRecorded(cache, recording, compile::Build::Optimized));
    const program::Replay::Launch next = replay.next().value();

    Trial trial{.line = launch.line};
    std::stop_source stop;
    const Stopwatch watch;
    device::LaunchControl control{stop.get_token(), secondsFromNow(trialSeconds)};
    control.progress = [&](uint64_t done, uint64_t blocks) {
        if (done > 0 && stop.request_stop())
            trial.coreMilliseconds =
                watch.milliseconds() * double(blocks) / double(done) * device.properties().multiprocessors;
    };
    const device::LaunchResult result = device.launch(*next.module, next.launch, control);
    if (result.fault && result.fault->kind == FindingKind::Timeout && !stop.stop_requested())
        trial.coreMilliseconds = watch.milliseconds() * double(launch.launch.grid.volume());
    return trial;
}

std::optional<Diagnostic> warningAfter(const Trial &trial, const device::Properties &card)
{
    const double cycles = 1e3 * card.attributes.at(gpu::attribute::ClockKilohertz) * cudaCores(card);
    const double milliseconds = trial.coreMilliseconds * cudaCyclesPerCore / cycles;
    if (milliseconds < watchdogMilliseconds)
        return std::nullopt;
    return Diagnostic{
        .severity = Severity::Warning,
        .line = trial.line,
        .message = phrase(
            "This launch may take roughly {} on the {}, which drives a display. The screen will freeze, and after a "
            "few seconds the system's watchdog will end the kernel. Make the launch smaller, or use the CPU device.",
            formatDuration(milliseconds), card.name)};
}

} // namespace

std::optional<Diagnostic> watchdogWarning(const device::Properties &card, const Build &build, HostValues &values)
{
    const auto isLarge = [](const lab::Launch &launch) { return threadsOf(launch) >= fewestThreads; };
    if (!card.hasWatchdog || std::ranges::none_of(build.plan.launches, isLarge))
        return std::nullopt;
    Trial trial;
    try {
        trial = tryOnCpu(build, values);
    } catch (const Error &) {
        return std::nullopt; // What the CPU device cannot run has no estimate.
    }
    return warningAfter(trial, card);
}

std::optional<Diagnostic> ProgramWatchdog::warning(const program::Recording &recording, const program::Step &launch)
{
    const double threads = double(launch.launch.grid.volume()) * double(launch.launch.block.volume());
    const bool isRecorded = recording.unrecordedLaunches == 0 && recording.steps.size() < program::maxRecordedSteps;
    if (!m_card.hasWatchdog || m_hasWarned || threads < fewestThreads || !isRecorded ||
        threads < 2 * m_triedThreads[launch.kernel])
        return std::nullopt;
    m_triedThreads[launch.kernel] = threads;
    std::optional<Diagnostic> warning;
    try {
        warning = warningAfter(tryOnCpu(recording, launch, m_cache), m_card);
    } catch (const Error &) {
        return std::nullopt;
    }
    m_hasWarned = warning.has_value();
    if (warning)
        warning->file = launch.file;
    return warning;
}

} // namespace wg::run
