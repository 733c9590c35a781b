#include "core/gpu/GpuDevice.h"
#include "core/os/Parallel.h"
#include "core/run/SourceKind.h"
#include "core/run/engine/Capacity.h"
#include "core/run/engine/CpuPass.h"
#include "core/run/engine/GpuPass.h"
#include "core/run/engine/Jobs.h"
#include "core/run/engine/Programs.h"
#include "core/run/engine/Replays.h"
#include "core/run/engine/Watchdog.h"

#include <algorithm>
#include <future>

namespace wg::run {
namespace {

/// One run, from its request to its report. Each step throws Error or Interrupted, and leaves what it has learnt.
class Run
{
public:
    Run(Workbench &bench, const Request &request, const ProgressSink &progress, Report &report)
        : m_bench(bench), m_request(request), m_progress(progress), m_report(report)
    {}

    /// False if there were errors.
    bool build();
    void execute();

private:
    bool compares() const { return !m_request.launchLimit; }
    bool callsHost() const { return compares() && m_request.runsHostCode && !m_build.plan.hostCalls.empty(); }
    uint64_t hostCopies(size_t buffer) const;
    void describeLab();
    void fill(Execution &execution, HostValues &values);
    void launch(Execution &execution);
    std::vector<Block> runOnCpu(HostValues &values);
    std::vector<Block> runOnGpu(HostValues &values);
    void compare(HostValues &values);
    void keep(Values Buffer::*member, const std::vector<Block> &blocks);

    Workbench &m_bench;
    const Request &m_request;
    const ProgressSink &m_progress;
    Report &m_report;
    DeviceChoice m_choice;
    Build m_build;
    HelperBuild m_helpers;
    std::unique_ptr<host::HostFunctions> m_host;
    device::LaunchControl m_control;
    Execution::Tally m_tally;
};

bool Run::build()
{
    m_choice = m_bench.choose(m_request.device);
    m_report.device = m_choice.target.device;
    m_progress({.stage = Progress::Stage::Compiling, .device = m_report.device});
    const Stopwatch watch;
    m_build = buildLab(m_request, m_choice.target, m_bench.compiles);
    if (m_build.succeeded()) {
        std::future<std::unique_ptr<host::HostFunctions>> hostBuild;
        if (callsHost())
            hostBuild = std::async(std::launch::async, [request = hostRequest(m_build)] {
                return std::make_unique<host::HostFunctions>(request);
            });
        m_helpers = buildHelpers(m_build, m_bench.compiles);
        if (hostBuild.valid()) {
            m_host = hostBuild.get();
            m_build.diagnostics.insert(m_build.diagnostics.end(), m_host->diagnostics().begin(),
                                       m_host->diagnostics().end());
        }
    }
    if (!m_choice.note.empty())
        m_build.diagnostics.push_back({.severity = Severity::Note, .message = m_choice.note});
    m_report.compilation = m_build.compilation();
    m_report.compilation.device = m_report.device;
    m_report.timings.compile = Timing::of({watch.milliseconds()});
    return m_build.succeeded();
}

/// The device's values, those before the launch, and the host's.
uint64_t Run::hostCopies(size_t buffer) const
{
    const lab::Plan &plan = m_build.plan;
    const bool isExpected = std::ranges::count(plan.expectations, buffer, &lab::Expectation::buffer) > 0;
    return 1 + plan.buffers[buffer].isInitialized() + (isExpected || callsHost());
}

void Run::describeLab()
{
    for (const lab::Buffer &buffer : m_build.plan.buffers)
        m_report.buffers.push_back({buffer.name, buffer.layout, buffer.line});
    for (const lab::Launch &launch : m_build.plan.launches)
        m_report.launches.push_back({m_build.code->findKernel(launch.kernel)->name, launch.grid, launch.block,
                                     launch.sharedBytes, launch.line});
}

void Run::keep(Values Buffer::*member, const std::vector<Block> &blocks)
{
    for (size_t i = 0; i < blocks.size(); ++i)
        m_report.buffers[i].*member = blocks[i];
}

void Run::fill(Execution &execution, HostValues &values)
{
    execution.readVariables(values);
    m_report.timings.fill = Timing::of({millisecondsOf([&] { values.fill(); })});
    describeLab();
    keep(&Buffer::before, values.before);
}

/// A fault is noted here, so that the buffers as it left them can still be shown.
void Run::launch(Execution &execution)
{
    m_progress({Progress::Stage::Launching});
    try {
        execution.runSteps(m_tally, m_control, m_progress, m_request.launchLimit);
    } catch (const Interrupted &interrupted) {
        m_report.findings.push_back(interrupted.fault.value());
    }
    m_report.launchCount = m_tally.launches + m_report.findings.size();
    m_report.output = std::move(m_tally.output);
    m_report.timings.kernelBytes = m_tally.bytes;
}

std::vector<Block> Run::runOnCpu(HostValues &values)
{
    CpuPass pass(m_build, values, m_report.device.memoryBytes);
    fill(pass.execution(), values);
    pass.place();
    os::startThreads();
    launch(pass.execution());
    if (m_report.findings.empty() && compares())
        m_report.timings.kernel = Timing::of({m_tally.milliseconds});
    return pass.results();
}

std::vector<Block> Run::runOnGpu(HostValues &values)
{
    gpu::GpuDevice &device = m_bench.gpu(*m_choice.gpu);
    Execution execution(device, m_build);
    fill(execution, values);
    if (const std::optional<Diagnostic> warning = watchdogWarning(m_report.device, m_build, values)) {
        m_report.compilation.diagnostics.push_back(*warning);
        m_report.needsConsent = m_report.isStopped = !m_request.risksWatchdog;
        if (m_report.needsConsent)
            return {};
        m_progress({.stage = Progress::Stage::Launching, .line = warning->line, .warning = warning->message});
    }
    GpuPass pass(device, execution, m_build, values);
    pass.upload();
    if (usesDeviceHeap(m_build))
        m_bench.markSpent();
    launch(execution);
    if (device.isRuined())
        return {};
    std::vector<Block> results = pass.download();
    if (m_report.findings.empty() && compares())
        pass.measure(results, m_tally.milliseconds, m_report.timings);
    return results;
}

void Run::compare(HostValues &values)
{
    Timings &timings = m_report.timings;
    if (!m_build.plan.expectations.empty()) {
        m_progress({Progress::Stage::Expecting});
        timings.expect = Timing::of({millisecondsOf([&] { values.expect(); })});
    }
    if (m_host && m_host->isBuilt())
        timings.host = Timing::of({values.callHost(*m_host, m_progress, m_report.output)});
    keep(&Buffer::host, values.expected);

    m_progress({Progress::Stage::Comparing});
    const Stopwatch watch;
    for (size_t i = 0; i < m_report.buffers.size(); ++i) {
        if (m_report.buffers[i].host)
            compareBuffer(m_report.buffers[i], m_build.plan.buffers[i].tolerance);
    }
    timings.compare = Timing::of({watch.milliseconds()});
}

void Run::execute()
{
    m_progress({Progress::Stage::Filling});
    if (m_choice.gpu)
        requireDeviceMemory(m_build.plan, m_bench.gpu(*m_choice.gpu).freeBytes(), m_report.device.name);
    requireHostMemory(m_build.plan, m_bench.pool, [this](size_t buffer) { return hostCopies(buffer); });
    m_control.deadline = secondsFromNow(m_request.timeoutSeconds);

    using Sharing = os::Memory::Sharing;
    HostValues values(m_build.plan, m_helpers, m_bench.pool,
                      m_request.delivery == Delivery::Shared ? Sharing::Shared : Sharing::Private, m_control);
    keep(&Buffer::device, m_choice.gpu ? runOnGpu(values) : runOnCpu(values));
    if (m_report.findings.empty() && !m_report.isStopped && compares()) {
        compare(values);
        checkBudgets(m_bench, m_request, m_build.plan.budgets, m_progress, m_report);
    }
}

} // namespace

void compareBuffer(Buffer &buffer, const buffer::ToleranceRequest &tolerance)
{
    const buffer::View device = buffer.view(buffer.device);
    const buffer::View host = buffer.view(buffer.host);
    buffer.diff = buffer::compare(device, host, tolerance);
    if (!buffer.diff->firstIndex)
        return;
    buffer.firstDeviceValue = device.format(*buffer.diff->firstIndex);
    buffer.firstHostValue = host.format(*buffer.diff->firstIndex);
    buffer.pattern =
        buffer::findPattern(buffer.name, device, host, buffer.before ? buffer.before->data() : nullptr, *buffer.diff);
}

Compilation compileLab(Workbench &bench, const Request &request, const ProgressSink &progress)
{
    try {
        if (isProgram(request) && host::hasCompiler())
            return compileProgram(bench, request, progress);
        Target target = bench.targetToDescribe(request);
        target.proposesLaunch = false;
        progress({Progress::Stage::Compiling});
        Build build = buildLab(request, target, bench.compiles);
        if (build.succeeded())
            buildHelpers(build, bench.compiles);
        Compilation compilation = build.compilation();
        compilation.device = target.device;
        return compilation;
    } catch (const Error &error) {
        return {.diagnostics = {error.diagnostic()}};
    }
}

void prepareRun(Workbench &bench, const Request &request, const ProgressSink &progress)
{
    try {
        if (const std::optional<int> ordinal = bench.choose(request.device).gpu)
            bench.gpu(*ordinal);
        Report unused;
        if (isProgram(request))
            prepareProgram(bench, request, progress);
        else if (!request.source.empty())
            Run(bench, request, progress, unused).build();
    } catch (const Error &) {
        // The run will meet the same error, and report it.
    }
}

Report runLab(Workbench &bench, const Request &request, const ProgressSink &progress)
{
    const Stopwatch watch;
    Report report;
    try {
        Run run(bench, request, progress, report);
        if (isProgram(request))
            runProgram(bench, request, progress, report);
        else if (run.build())
            run.execute();
    } catch (const Error &error) {
        report.compilation.diagnostics.push_back(error.diagnostic());
    } catch (const Interrupted &interrupted) {
        report.findings.push_back(interrupted.fault.value());
    }
    if (request.delivery == Delivery::None) {
        for (Buffer &buffer : report.buffers)
            buffer.before = buffer.device = buffer.host = nullptr;
    }
    report.timings.total = Timing::of({watch.milliseconds()});
    return report;
}

} // namespace wg::run
