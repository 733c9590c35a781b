#include "core/run/engine/GpuPass.h"

namespace wg::run {
namespace {

/// Copies up to this size are timed again with each pass.
constexpr uint64_t quickCopyBytes = uint64_t{4} << 20;

/// Nine samples if they are all but free, and three if they are affordable.
bool wantsAnotherSample(size_t samples, double spentMilliseconds, double passMilliseconds)
{
    return samples < 3 ? passMilliseconds < 250 : samples < 9 && spentMilliseconds + passMilliseconds < 5;
}

} // namespace

GpuPass::GpuPass(device::Device &gpu, Execution &execution, const Build &build, HostValues &values)
    : m_gpu(gpu), m_execution(execution), m_build(build), m_values(values)
{
    for (size_t i = 0; i < build.plan.buffers.size(); ++i) {
        const lab::Buffer &buffer = build.plan.buffers[i];
        if (!execution.isVariable(i))
            execution.place(i, gpu.allocate(buffer.layout.bytes(), buffer.name, buffer.layout.type.bytes));
    }
    for (const compile::Variable &variable : build.code->variables) {
        const auto range = execution.module().variable(variable.symbol);
        if (range && !variable.isConstant && !build.plan.findBuffer(variable.name))
            gpu.download(m_variables.emplace_back(range->address, range->bytes).second, range->address);
    }
}

double GpuPass::restore(size_t buffer)
{
    if (const Block &before = m_values.before[buffer])
        return millisecondsOf([&] { m_gpu.upload(m_execution.address(buffer), before->bytes()); });
    m_gpu.fill(m_execution.address(buffer), buffer::poison, m_build.plan.buffers[buffer].layout.bytes());
    return 0;
}

void GpuPass::upload()
{
    double milliseconds = 0;
    for (size_t i = 0; i < m_values.before.size(); ++i)
        milliseconds += restore(i);
    m_uploads.push_back(milliseconds);
    m_sinceUpload = {};
}

std::vector<Block> GpuPass::download()
{
    m_passMilliseconds = m_sinceUpload.milliseconds();
    std::vector<Block> results;
    double changedMilliseconds = 0;
    for (size_t i = 0; i < m_values.before.size(); ++i) {
        // Even a const pointer can be written through, so every buffer is fetched. The unchanged share one block.
        const Block block = m_values.allocate(i);
        const double milliseconds = millisecondsOf([&] { m_gpu.download(block->bytes(), m_execution.address(i)); });
        const bool isUnchanged = m_values.before[i] && m_values.equalsBefore(i, *block);
        results.push_back(isUnchanged ? m_values.before[i] : block);
        changedMilliseconds += isUnchanged ? 0 : milliseconds;
    }
    m_downloads.push_back(changedMilliseconds);
    return results;
}

void GpuPass::measure(const std::vector<Block> &results, double firstMilliseconds, Timings &timings)
{
    std::vector<size_t> changed;
    for (size_t i = 0; i < results.size(); ++i) {
        timings.uploadBytes += m_values.before[i] ? m_values.before[i]->size() : 0;
        if (results[i] != m_values.before[i]) {
            changed.push_back(i);
            timings.downloadBytes += results[i]->size();
        }
    }
    const bool copiesAreQuick = timings.uploadBytes + timings.downloadBytes <= quickCopyBytes;
    const double passMilliseconds = m_passMilliseconds;

    std::vector<double> kernels;
    const Stopwatch spent;
    while (!usesDeviceHeap(m_build) && wantsAnotherSample(kernels.size(), spent.milliseconds(), passMilliseconds)) {
        for (const auto &[address, bytes] : m_variables)
            m_gpu.upload(address, bytes);
        if (copiesAreQuick) {
            upload();
        } else {
            for (const size_t buffer : changed)
                restore(buffer);
        }
        Execution::Tally tally;
        try {
            m_execution.runSteps(tally, {.deadline = secondsFromNow(3)}, [](const Progress &) {});
        } catch (const Interrupted &) {
            break; // State that we cannot restore, such as a static variable's, made it go wrong. The results stand.
        }
        kernels.push_back(tally.milliseconds);
        if (copiesAreQuick)
            download();
    }

    const auto afterWarmUp = [](const std::vector<double> &samples) {
        return Timing::of({samples.begin() + (samples.size() > 1), samples.end()});
    };
    timings.kernel = Timing::of(kernels.empty() ? std::vector{firstMilliseconds} : kernels);
    timings.upload = afterWarmUp(m_uploads);
    timings.download = afterWarmUp(m_downloads);
}

bool usesDeviceHeap(const Build &build)
{
    return build.code->ptx.find(") malloc") != std::string::npos;
}

} // namespace wg::run
