#include "core/base/Phrase.h"
#include "core/base/Prose.h"
#include "core/check/Checker.h"
#include "core/run/engine/Capacity.h"
#include "core/run/engine/DebugBuild.h"
#include "core/run/engine/Execution.h"
#include "core/run/engine/Jobs.h"
#include "core/run/engine/Programs.h"
#include "core/run/engine/Stopwatch.h"

#include "core/base/FirstError.h"

#include <algorithm>

namespace wg::run {
namespace {

/// The checker works in the filled buffers themselves, so they must stay.
void giveBuffers(check::Checker &checker, Execution &execution, const lab::Plan &plan, const HostValues &values)
{
    execution.onMoved = [&](size_t index) {
        const lab::Buffer &buffer = plan.buffers[index];
        checker.describe(execution.address(index), buffer.name, buffer.layout.type.bytes, buffer.layout.shape);
    };
    for (size_t i = 0; i < plan.buffers.size(); ++i) {
        const lab::Buffer &buffer = plan.buffers[i];
        const uint32_t elementBytes = buffer.layout.type.bytes;
        if (!execution.isVariable(i))
            execution.place(i, buffer.isInitialized()
                                   ? checker.adopt(values.before[i]->bytes(), buffer.name, elementBytes)
                                   : checker.allocate(buffer.layout.bytes(), buffer.name, elementBytes));
        else if (buffer.isInitialized())
            checker.upload(execution.address(i), values.before[i]->bytes());
        execution.onMoved(i);
    }
}

void runChecked(check::Checker &checker, Workbench &bench, const DebugBuild &built, const Request &request,
                const ProgressSink &progress)
{
    const lab::Plan &plan = built.build.plan;
    requireHostMemory(plan, bench.pool, [](size_t) { return 2; });
    const device::LaunchControl control{.deadline = secondsFromNow(request.timeoutSeconds)};

    Execution execution(checker, built.build);
    HostValues values(plan, built.fills, bench.pool, os::Memory::Sharing::Private, control);
    execution.readVariables(values);
    values.fill();
    giveBuffers(checker, execution, plan, values);
    Execution::Tally tally;
    execution.runSteps(tally, control, progress);
}

} // namespace

Diagnostic uncheckedBecause(Diagnostic cause)
{
    cause.severity = Severity::Warning;
    cause.message = sentences({phrase("This run could not be checked on the CPU device."), cause.message});
    return cause;
}

void prepareChecks(Workbench &bench, const Request &request, const ProgressSink &progress)
{
    buildForDebugging(bench, request, progress);
}

CheckReport checkLab(Workbench &bench, const Request &request, const ProgressSink &progress)
{
    if (request.program.recording)
        return checkProgram(bench, request, progress);
    const Stopwatch watch;
    const DebugBuild built = buildForDebugging(bench, request, progress);
    if (const Diagnostic *error = firstError(built.build.diagnostics))
        return {.diagnostics = {uncheckedBecause(*error)}};

    progress({Progress::Stage::Checking});
    CheckReport report{.state = CheckState::Done};
    if (built.isOptimized)
        report.diagnostics.push_back({.severity = Severity::Note,
                                      .message = phrase("NVRTC could not make a debug build, so the checks used the "
                                                        "optimised one, which can hide a race or an overrun.")});
    check::Checker checker({.checksAllBlocks = request.checks == Checks::All,
                            .source = built.build.plan.lab->source,
                            .headers = built.build.code->headers});
    std::optional<Finding> fault;
    try {
        runChecked(checker, bench, built, request, progress);
    } catch (const Interrupted &interrupted) {
        fault = interrupted.fault;
    } catch (const Error &error) {
        report.state = CheckState::Failed;
        report.diagnostics.push_back(uncheckedBecause(error.diagnostic()));
    }

    report.findings = checker.findings();
    // Time can also run out between launches, where the checker does not see it.
    if (fault && std::ranges::count(report.findings, fault->kind, &Finding::kind) == 0)
        report.findings.push_back(*fault);
    report.unfinished = checker.unfinished();
    report.checkedFraction = report.state == CheckState::Done ? checker.checkedFraction() : 0;
    report.milliseconds = watch.milliseconds();
    return report;
}

} // namespace wg::run
