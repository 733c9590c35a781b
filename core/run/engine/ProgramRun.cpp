#include "core/base/Phrase.h"
#include "core/compile/Source.h"
#include "core/cpu/CpuDevice.h"
#include "core/gpu/GpuDevice.h"
#include "core/program/Execute.h"
#include "core/program/Replay.h"
#include "core/run/Types.h"
#include "core/run/engine/HostValues.h"
#include "core/run/engine/Jobs.h"
#include "core/run/engine/Programs.h"
#include "core/run/engine/Stopwatch.h"
#include "core/run/engine/Watchdog.h"

#include <algorithm>
#include <future>
#include <utility>

namespace wg::run {
namespace {

program::BuildRequest programBuildRequest(Workbench &bench, const Request &request, const Target &target)
{
    const std::string source = lab::applySettings(compile::decodeSource(request.source), request.settings);
    program::BuildRequest build{
        .sources = {{source, request.path}},
        .device = {.options = lab::resolve(lab::parse(source), {.readsFiles = false}).options,
                   .architecture = target.architecture,
                   .output = target.output,
                   .unsavedHeaders = request.unsavedHeaders},
        .compile = [&bench](const compile::Request &each) { return bench.compiles.compile(each); }};
    for (const std::string &path : request.program.moreSources) {
        const auto unsaved = request.unsavedHeaders.find(path);
        const bool isSaved = unsaved == request.unsavedHeaders.end();
        build.sources.push_back({isSaved ? compile::readSource(path) : compile::decodeSource(unsaved->second), path});
    }
    for (const auto &[buffer, array] : request.program.comparisons)
        build.capturedArrays.push_back(array);
    return build;
}

Compilation compilationOf(const program::Program &program, const Target &target, double milliseconds)
{
    Compilation compilation{
        .diagnostics = program.diagnostics, .architecture = target.architecture, .milliseconds = milliseconds};
    compilation.device = target.device;
    compilation.headers = program.files;
    for (const program::Unit &unit : program.units) {
        if (!unit.code)
            continue;
        for (compile::Kernel kernel : unit.code->kernels) {
            kernel.line = unit.file.empty() ? kernel.line : 0;
            compilation.kernels.push_back(std::move(kernel));
        }
        std::ranges::copy(unit.code->variables, std::back_inserter(compilation.variables));
        compilation.ptx += unit.file.empty() ? unit.code->ptx : "";
    }
    return compilation;
}

/// Keeps what a program prints, up to the limit, and passes it on in pieces that are not too frequent.
class OutputRelay
{
public:
    OutputRelay(const ProgressSink &progress, Report &report) : m_progress(progress), m_report(report) {}

    void operator()(std::string_view text, bool isError)
    {
        constexpr double intervalMilliseconds = 40;
        std::string &all = isError ? m_report.program->errorOutput : m_report.output;
        const size_t before = all.size();
        appendOutput(all, text);
        (isError ? m_pending.errorOutput : m_pending.output).append(all, std::min(before, all.size()));
        if (m_sinceLast.milliseconds() > intervalMilliseconds)
            flush();
    }

    void flush()
    {
        if (!m_pending.output.empty() || !m_pending.errorOutput.empty())
            m_progress(std::exchange(m_pending, {Progress::Stage::Program}));
        m_sinceLast = {};
    }

private:
    const ProgressSink &m_progress;
    Report &m_report;
    Progress m_pending{Progress::Stage::Program};
    Stopwatch m_sinceLast;
};

void compareWithHostArrays(const Request &request, const program::Outcome &outcome, Report &report)
{
    for (const auto &[name, array] : request.program.comparisons) {
        const auto buffer = std::ranges::find(report.buffers, name, &Buffer::name);
        const auto values = outcome.hostArrays.find(array);
        if (buffer == report.buffers.end() || !buffer->device || values == outcome.hostArrays.end()) {
            report.compilation.diagnostics.push_back(
                {.severity = report.status() == Status::Wrong ? Severity::Warning : Severity::Error,
                 .message = buffer == report.buffers.end()
                                ? phrase("The program allocates no buffer named {}.", name)
                                : phrase("{} could not be compared with {}: that array is smaller, or the program did "
                                         "not reach the end of its life with both in place.",
                                         name, array)});
            continue;
        }
        buffer->host = values->second;
        compareBuffer(*buffer, {});
    }
}

void warnOfUnusedShapes(const Request &request, Report &report)
{
    for (const auto &[name, shape] : request.program.shapes) {
        const Buffer *buffer = report.findBuffer(name);
        if (!buffer || buffer->layout.shape != shape) {
            report.compilation.diagnostics.push_back(
                {.severity = Severity::Warning,
                 .message = !buffer ? phrase("The program allocates no buffer named {}.", name)
                                    : phrase("The shape {} does not fit {}, which has {} elements.",
                                             buffer::subscripts(shape), name, buffer->layout.count())});
        }
    }
}

void reportOutcome(const Request &request, program::Outcome outcome, Report &report)
{
    for (const program::Outcome::Buffer &buffer : outcome.buffers) {
        const program::Allocation &allocation = buffer.allocation;
        report.buffers.push_back({.name = allocation.name,
                                  .layout = layoutOf(allocation, request.program),
                                  .line = allocation.file.empty() ? allocation.line : 0,
                                  .device = buffer.values});
    }
    for (const program::Step &step : outcome.recording.steps) {
        const int line = step.file.empty() ? step.line : 0;
        const auto isSame = [&](const Launch &launch) { return launch.line == line && launch.kernel == step.kernel; };
        if (step.kind == program::Step::Kind::Launch && std::ranges::none_of(report.launches, isSame))
            report.launches.push_back(
                {step.kernel, step.launch.grid, step.launch.block, step.launch.dynamicSharedBytes, line});
    }
    report.launchCount = outcome.recording.launches + outcome.recording.unrecordedLaunches;
    report.findings = outcome.findings;
    std::ranges::copy(outcome.notes, std::back_inserter(report.compilation.diagnostics));
    report.program->exitCode = outcome.exitCode;

    Timings &timings = report.timings;
    if (report.launchCount > 0)
        timings.kernel = Timing::of({outcome.kernels.milliseconds});
    if (report.device.isGpu) {
        timings.upload = Timing::of({outcome.uploads.milliseconds});
        timings.download = Timing::of({outcome.downloads.milliseconds});
        timings.uploadBytes = outcome.uploads.bytes;
        timings.downloadBytes = outcome.downloads.bytes;
    }
    warnOfUnusedShapes(request, report);
    compareWithHostArrays(request, outcome, report);
    report.program->recording = std::make_shared<const program::Recording>(std::move(outcome.recording));
}

void executeProgram(Workbench &bench, const program::Program &program, device::Device &device, const Request &request,
                    const ProgressSink &progress, Report &report)
{
    OutputRelay relay(progress, report);
    const bool keepsValues = request.delivery != Delivery::None || !request.program.comparisons.empty();
    program::ExecuteOptions options{.arguments = request.program.arguments,
                                    .input = request.program.input,
                                    .folder = request.program.folder,
                                    .keptBytes = keepsValues ? os::availableMemory() / 4 : 0,
                                    .onOutput = std::ref(relay)};
    if (options.folder.empty())
        options.folder = request.path.substr(0, request.path.rfind('/') + 1);
    options.control.deadline = secondsFromNow(request.timeoutSeconds);
    options.control.progress = [&](uint64_t, uint64_t) { relay({}, false); };
    for (const auto &[buffer, array] : request.program.comparisons)
        options.allocationOfArray[array] = buffer;
    if (request.program.isInteractive) {
        bench.input.clear();
        options.moreInput = [&](const std::stop_token &stop) {
            progress({.stage = Progress::Stage::Program, .wantsInput = true});
            return bench.input.take(stop);
        };
        options.onWait = [&](bool isWaiting) { progress({.stage = Progress::Stage::Program, .isWaiting = isWaiting}); };
    }
    ProgramWatchdog watchdog(report.device, bench.compiles);
    options.mayLaunch = [&](const program::Recording &recording, const program::Step &launch) {
        if (const std::optional<Diagnostic> warning = watchdog.warning(recording, launch)) {
            report.compilation.diagnostics.push_back(*warning);
            report.needsConsent = report.isStopped = !request.risksWatchdog;
            if (!report.needsConsent)
                progress({.stage = Progress::Stage::Program, .warning = warning->message});
        }
        return !report.needsConsent;
    };

    progress({Progress::Stage::Program});
    report.program.emplace();
    program::Outcome outcome = program::execute(program, device, options);
    relay.flush();
    if (report.needsConsent)
        report.program.reset();
    else
        reportOutcome(request, std::move(outcome), report);
}

/// The buffers around the last of so many launches. If there are fewer, it goes on to the end of the recording.
void snapshotProgram(Workbench &bench, const Request &request, const ProgressSink &progress, Report &report)
{
    const program::Recording &recording = *request.program.recording;
    progress({Progress::Stage::Compiling});
    cpu::CpuDevice device(os::availableMemory());
    device.setHeapBytes(recording.heapBytes);
    program::Replay replay(device, recording, compileRecorded(bench.compiles, recording, compile::Build::Optimized));
    replay.keepBuffers();
    const auto keep = [&](Values Buffer::*member) {
        for (uint32_t index = 0; index < report.buffers.size(); ++index) {
            const auto values = std::make_shared<os::Memory>(recording.allocations[index].bytes);
            if (replay.address(index) != 0)
                device.download(values->bytes(), replay.address(index));
            report.buffers[index].*member = values;
        }
    };
    for (const program::Allocation &allocation :
         std::span(recording.allocations).first(std::min(recording.allocations.size(), program::maxBuffers)))
        report.buffers.push_back(
            {allocation.name, layoutOf(allocation, request.program), allocation.file.empty() ? allocation.line : 0});

    progress({Progress::Stage::Launching});
    report.device = device.properties();
    if (*request.launchLimit > recording.launches && recording.unrecordedLaunches > 0 &&
        *request.launchLimit != UINT64_MAX)
        throw Error(phrase("Only the program's first {} launches were recorded.", recording.launches));
    const uint64_t launches = std::min(*request.launchLimit, recording.launches);
    for (std::optional<program::Replay::Launch> next = replay.next(); report.launchCount < launches;) {
        if (++report.launchCount == launches)
            keep(&Buffer::before);
        device.launch(*next->module, next->launch, {});
        if (report.launchCount < *request.launchLimit)
            next = replay.next();
    }
    keep(&Buffer::device);
}

} // namespace

buffer::Layout layoutOf(const program::Allocation &allocation, const ProgramRequest &request)
{
    buffer::Layout layout{elementType(allocation.element), program::shapeOf(allocation)};
    if (layout.type.components.empty() || layout.bytes() != allocation.bytes)
        layout = {buffer::scalarType(buffer::Scalar::U8), {allocation.bytes}};
    // A shape that the user gave for an earlier size of the buffer no longer applies.
    const auto given = request.shapes.find(allocation.name);
    if (given != request.shapes.end() && given->second.size() <= buffer::maxDimensions &&
        buffer::elementCount(given->second) == layout.count())
        layout.shape = given->second;
    return layout;
}

Compilation compileProgram(Workbench &bench, const Request &request, const ProgressSink &progress)
{
    const Stopwatch watch;
    Target target = bench.targetToDescribe(request);
    progress({Progress::Stage::Compiling});
    program::BuildRequest build = programBuildRequest(bench, request, target);
    build.links = false;
    return compilationOf(program::build(build), target, watch.milliseconds());
}

void prepareProgram(Workbench &bench, const Request &request, const ProgressSink &progress)
{
    progress({Progress::Stage::Compiling});
    program::build(programBuildRequest(bench, request, bench.choose(request.device).target));
}

void runProgram(Workbench &bench, const Request &request, const ProgressSink &progress, Report &report)
{
    if (request.launchLimit) {
        if (!request.program.recording)
            throw Error(phrase("Run the program first."));
        return snapshotProgram(bench, request, progress, report);
    }
    const DeviceChoice choice = bench.choose(request.device);
    report.device = choice.target.device;
    progress({.stage = Progress::Stage::Compiling, .device = report.device});
    const Stopwatch watch;
    // A GPU's context takes longer than a kernel's compile, and must be made on this thread.
    auto building = std::async(choice.gpu ? std::launch::async : std::launch::deferred, program::build,
                               programBuildRequest(bench, request, choice.target));
    if (choice.gpu)
        bench.gpu(*choice.gpu);
    const program::Program program = building.get();
    report.compilation = compilationOf(program, choice.target, watch.milliseconds());
    report.timings.compile = Timing::of({report.compilation.milliseconds});
    if (!choice.note.empty())
        report.compilation.diagnostics.push_back({.severity = Severity::Note, .message = choice.note});
    if (!program.succeeded())
        return;
    if (!request.runsHostCode) {
        report.isStopped = true;
        report.compilation.diagnostics.push_back(
            {.severity = Severity::Note, .message = phrase("A program runs only when you press Run.")});
    } else if (choice.gpu) {
        // A program can change limits and fill the device's heap, and only a new context undoes that.
        bench.markSpent();
        executeProgram(bench, program, bench.gpu(*choice.gpu), request, progress, report);
    } else {
        cpu::CpuDevice device(report.device.memoryBytes);
        executeProgram(bench, program, device, request, progress, report);
    }
}

} // namespace wg::run
