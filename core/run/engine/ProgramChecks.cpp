#include "core/base/Phrase.h"
#include "core/check/Checker.h"
#include "core/program/Replay.h"
#include "core/run/engine/Jobs.h"
#include "core/run/engine/Programs.h"
#include "core/run/engine/Stopwatch.h"

#include "core/base/FirstError.h"

#include <algorithm>

namespace wg::run {
namespace {

/// `units` gets the unit of each launch, in order.
void replayChecked(check::Checker &checker, const Request &request, std::vector<program::Code> codes,
                   const ProgressSink &progress, std::vector<uint32_t> &units)
{
    const program::Recording &recording = *request.program.recording;
    const device::LaunchControl control{.deadline = secondsFromNow(request.timeoutSeconds)};
    checker.setHeapBytes(recording.heapBytes);
    program::Replay replay(checker, recording, std::move(codes));
    replay.onPlaced = [&](uint32_t index) {
        const program::Allocation &allocation = recording.allocations[index];
        const buffer::Layout layout = layoutOf(allocation, request.program);
        const uint32_t elementBytes = allocation.element.bytes;
        checker.describe(replay.address(index), allocation.name, elementBytes,
                         layout.type.bytes == elementBytes && allocation.symbol.empty() ? layout.shape
                                                                                        : buffer::Shape());
    };
    Stopwatch sinceProgress;
    while (const std::optional<program::Replay::Launch> next = replay.next()) {
        units.push_back(next->step->unit);
        if (checker.launch(*next->module, next->launch, control).cancelled)
            return;
        if (sinceProgress.milliseconds() > 100) {
            progress({Progress::Stage::Checking, double(units.size()) / double(recording.launches)});
            sinceProgress = {};
        }
    }
}

} // namespace

std::vector<program::Code> compileRecorded(CompileCache &cache, const program::Recording &recording,
                                           compile::Build build)
{
    std::vector<program::Code> codes;
    for (compile::Request request : recording.units) {
        request.architecture = Target().architecture;
        request.output = compile::Output::Ptx;
        request.build = build;
        program::Code code = request.source.empty() ? nullptr : cache.compile(request);
        // Some releases of NVRTC fail with -G on code that they can optimise.
        request.build = compile::Build::Optimized;
        code = code && !code->succeeded() ? cache.compile(request) : code;
        if (code)
            throwFirstError(code->diagnostics);
        codes.push_back(std::move(code));
    }
    return codes;
}

CheckReport checkProgram(Workbench &bench, const Request &request, const ProgressSink &progress)
{
    const Stopwatch watch;
    const program::Recording &recording = *request.program.recording;
    progress({Progress::Stage::Compiling});
    std::vector<program::Code> codes;
    try {
        codes = compileRecorded(bench.compiles, recording,
                                request.checksOptimizedBuild ? compile::Build::Optimized : compile::Build::Debug);
    } catch (const Error &error) {
        return {.diagnostics = {uncheckedBecause(error.diagnostic())}};
    }
    check::Options options{.checksAllBlocks = request.checks == Checks::All};
    // Hints quote the source, so they are given only where there is no doubt which one that is.
    const bool hasOneUnit = std::ranges::count(codes, nullptr) + 1 == std::ssize(codes);
    for (size_t unit = 0; unit < codes.size(); ++unit) {
        if (codes[unit]) {
            options.source = hasOneUnit ? recording.units[unit].source : "";
            std::ranges::copy(codes[unit]->headers, std::back_inserter(options.headers));
        }
    }

    progress({Progress::Stage::Checking});
    check::Checker checker(options);
    CheckReport report{.state = CheckState::Done};
    std::vector<uint32_t> units;
    try {
        replayChecked(checker, request, codes, progress, units);
        const auto all = double(recording.launches + recording.unrecordedLaunches);
        report.checkedFraction = checker.checkedFraction() * (all > 0 ? double(recording.launches) / all : 1);
    } catch (const Error &error) {
        report.state = CheckState::Failed;
        report.diagnostics.push_back(uncheckedBecause(error.diagnostic()));
    }
    if (recording.unrecordedLaunches > 0) {
        report.diagnostics.push_back(
            {.severity = Severity::Note,
             .message = phrase("The program did more than can be recorded, so only its first {} launches were checked.",
                               recording.launches)});
    }
    report.findings = checker.findings();
    for (Finding &finding : report.findings) {
        const uint32_t unit = size_t(finding.launch) < units.size() ? units[finding.launch] : 0;
        if (finding.file.empty() && unit != 0)
            finding.file = recording.units[unit].path;
    }
    report.unfinished = checker.unfinished();
    report.milliseconds = watch.milliseconds();
    return report;
}

} // namespace wg::run
