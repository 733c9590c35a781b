#include "core/run/engine/Watchdog.h"

#include "core/base/Phrase.h"
#include "core/gpu/Attribute.h"
#include "core/run/Devices.h"
#include "core/run/engine/CpuPass.h"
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

} // namespace wg::run
