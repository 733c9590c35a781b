#pragma once

#include "core/run/engine/Execution.h"
#include "core/run/engine/Stopwatch.h"

namespace wg::run {

/// Moves a lab's buffers to a GPU and back, and times its launches. All that it is given outlives it.
class GpuPass
{
public:
    /// Allocates the buffers. Throws Error.
    GpuPass(device::Device &gpu, Execution &execution, const Build &build, HostValues &values);

    void upload();
    /// What each buffer holds now; its HostValues::before if that is unchanged.
    std::vector<Block> download();
    /// Runs the launches again on restored inputs, as often as is quick. The run that gave `results` was the warm-up,
    /// and stands alone if it was slow.
    void measure(const std::vector<Block> &results, double firstMilliseconds, Timings &timings);

private:
    double restore(size_t buffer);

    device::Device &m_gpu;
    Execution &m_execution;
    const Build &m_build;
    HostValues &m_values;
    std::vector<std::pair<device::Address, std::vector<std::byte>>> m_variables; ///< As they were loaded.
    std::vector<double> m_uploads;
    std::vector<double> m_downloads;
    Stopwatch m_sinceUpload;
    double m_passMilliseconds = 0;
};

/// Whether the code allocates from the device's heap. Nothing restores that but a new context.
bool usesDeviceHeap(const Build &build);

} // namespace wg::run
