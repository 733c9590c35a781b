#include "core/run/engine/Execution.h"

#include "core/base/Phrase.h"
#include "core/run/Types.h"
#include "core/run/engine/Stopwatch.h"

#include <cstring>
#include <set>

namespace wg::run {
namespace {

/// A grid's barrier finds its workspace in these registers, which only a cooperative launch sets.
bool synchronizesGrid(std::string_view ptx, const std::string &symbol)
{
    const size_t start = std::min(ptx.find(".entry " + symbol + "("), ptx.size());
    const std::string_view body = ptx.substr(start, ptx.find(".entry ", start + 1) - start);
    return body.find("%envreg") != std::string_view::npos;
}

/// Reports how far the launches have come, ten times a second at most. While they are stalled it has no estimate.
class LaunchMeter
{
public:
    LaunchMeter(uint64_t launches, const ProgressSink &sink) : m_launches(launches), m_sink(sink) {}

    void update(double launchesDone, int line)
    {
        const double elapsed = m_watch.milliseconds();
        if (const double fraction = launchesDone / double(m_launches); std::exchange(m_fraction, fraction) != fraction)
            m_advancedAt = elapsed;
        const bool isStalled = elapsed - m_advancedAt > 3000;
        if (elapsed - m_reportedAt < 90 || (m_fraction <= 0 && !isStalled))
            return;
        m_reportedAt = elapsed;
        m_sink({Progress::Stage::Launching, m_fraction,
                isStalled ? std::nullopt : std::optional((wholeMilliseconds() - elapsed) / 1000), line});
    }

    /// A sentence for a run that was out of time while it was advancing.
    std::string estimate() const
    {
        if (m_fraction <= 0 || m_watch.milliseconds() - m_reportedAt > 500)
            return {};
        return " " + phrase("At this rate, the whole run would take about {}.", formatDuration(wholeMilliseconds()));
    }

private:
    double wholeMilliseconds() const { return m_watch.milliseconds() / m_fraction; }

    uint64_t m_launches;
    const ProgressSink &m_sink;
    Stopwatch m_watch;
    double m_reportedAt = 0;
    double m_advancedAt = 0;
    double m_fraction = 0;
};

} // namespace

Execution::Execution(device::Device &device, const Build &build)
    : m_device(device), m_build(build),
      m_module(device.load(device.properties().isGpu ? build.code->cubin : build.code->ptx)),
      m_places(build.plan.buffers.size())
{
    for (const lab::Launch &launch : build.plan.launches)
        checkLimits(launch, device.properties(), kernelOf(launch).resources);
    for (size_t i = 0; i < m_places.size(); ++i) {
        const compile::Variable *variable = build.code->findVariable(build.plan.buffers[i].name);
        if (const auto range = variable ? m_module->variable(variable->symbol) : std::nullopt)
            m_places[i] = {.address = range->address, .isVariable = true};
    }
}

Execution::~Execution()
{
    for (const Place &place : m_places) {
        if (place.address && !place.isVariable)
            m_device.release(place.address);
    }
}

void Execution::readVariables(HostValues &values)
{
    for (size_t i = 0; i < m_places.size(); ++i) {
        if (isVariable(i) && !m_build.plan.buffers[i].isInitialized()) {
            values.before[i] = values.allocate(i);
            m_device.download(values.before[i]->bytes(), address(i));
        }
    }
}

void Execution::place(size_t buffer, device::Address address, Block memory)
{
    m_places[buffer] = {address, std::move(memory)};
}

const Execution::Kernel &Execution::kernelOf(const lab::Launch &launch)
{
    if (const auto known = m_kernels.find(launch.kernel); known != m_kernels.end())
        return known->second;
    const compile::Kernel *kernel = m_build.code->findKernel(launch.kernel);
    if (!kernel)
        throw Error(
            phrase("{} was not compiled: a template argument cannot depend on a repeat's counter.", launch.kernel),
            launch.line, launch.column);
    device::KernelResources resources;
    try {
        resources = m_module->resources(kernel->symbol);
    } catch (const Error &error) {
        // What concerns the kernel as a whole, such as its shared memory, has no line of its own.
        if (error.diagnostic().line > 0)
            throw;
        throw Error(error.what(), kernel->line);
    }
    const Kernel entry{kernel->symbol, signatureOf(*kernel), resources,
                       synchronizesGrid(m_build.code->ptx, kernel->symbol)};
    return m_kernels[launch.kernel] = entry;
}

device::Launch Execution::bindLaunch(const lab::Launch &launch, Tally &tally)
{
    const Kernel &kernel = kernelOf(launch);
    checkLimits(launch, m_device.properties(), kernel.resources);
    device::Launch bound{.kernelSymbol = kernel.symbol,
                         .grid = launch.grid,
                         .block = launch.block,
                         .dynamicSharedBytes = uint32_t(launch.sharedBytes),
                         .isCooperative = kernel.isCooperative};
    std::set<size_t> buffers;
    for (lab::BoundArgument &argument : lab::bind(m_build.plan, launch, kernel.signature)) {
        if (argument.buffer) {
            argument.bytes.resize(sizeof(device::Address));
            argument.pointers.push_back({*argument.buffer, argument.byteOffset});
        }
        for (const auto &[buffer, byteOffset, at] : argument.pointers) {
            const device::Address pointer = address(buffer) + byteOffset;
            std::memcpy(argument.bytes.data() + at, &pointer, sizeof pointer);
            if (buffers.insert(buffer).second)
                tally.bytes += m_build.plan.buffers[buffer].layout.bytes();
        }
        bound.arguments.push_back(std::move(argument.bytes));
    }
    return bound;
}

void Execution::swap(const lab::Swap &swap)
{
    if (!isVariable(swap.first) && !isVariable(swap.second)) {
        std::swap(m_places[swap.first], m_places[swap.second]);
        onMoved(swap.first);
        return onMoved(swap.second);
    }
    // A variable cannot move, so its contents do.
    const lab::Buffer &first = m_build.plan.buffers[swap.first];
    const uint64_t bytes = first.layout.bytes();
    const device::Address spare = m_device.allocate(bytes, first.name, first.layout.type.bytes);
    m_device.copy(spare, address(swap.first), bytes);
    m_device.copy(address(swap.first), address(swap.second), bytes);
    m_device.copy(address(swap.second), spare, bytes);
    m_device.release(spare);
}

void Execution::runSteps(Tally &tally, device::LaunchControl control, const ProgressSink &progress,
                         std::optional<uint64_t> launchLimit)
{
    const uint64_t count = lab::countLaunches(m_build.plan);
    LaunchMeter meter(std::min(count, launchLimit.value_or(count)), progress);
    int line = 0;
    control.progress = [&](uint64_t done, uint64_t blocks) {
        meter.update(double(tally.launches) + double(done) / double(blocks), line);
    };
    const auto interrupt = [&](std::optional<Finding> fault) {
        if (fault) {
            fault->launch = int(tally.launches);
            fault->line = fault->line > 0 ? fault->line : line;
            if (fault->kind == FindingKind::Timeout)
                fault->message += meter.estimate();
        }
        throw Interrupted{std::move(fault)};
    };

    lab::Steps steps(m_build.plan);
    while (const std::optional<lab::Step> step = steps.next()) {
        if (tally.launches == launchLimit && tally.launches < count)
            return;
        const auto *launch = std::get_if<lab::Launch>(&*step);
        if (!launch) {
            swap(std::get<lab::Swap>(*step));
            continue;
        }
        line = launch->line;
        if (control.deadline && Clock::now() > *control.deadline)
            interrupt(Finding{.kind = FindingKind::Timeout,
                              .message = phrase("Time ran out after {} of {} launches.", tally.launches, count)});

        const device::Launch bound = bindLaunch(*launch, tally);
        device::LaunchResult result;
        try {
            result = m_device.launch(*m_module, bound, control);
        } catch (const Error &error) {
            if (error.diagnostic().line > 0)
                throw;
            throw Error(error.what(), line, launch->column);
        }
        tally.milliseconds += result.milliseconds;
        appendOutput(tally.output, result.output);
        if (result.fault && result.fault->kind == FindingKind::Timeout && count > 1)
            result.fault->message += " " + phrase("That was launch {} of {}.", tally.launches + 1, count);
        if (result.fault || result.cancelled)
            interrupt(std::move(result.fault));
        meter.update(double(++tally.launches), line);
    }
}

} // namespace wg::run
