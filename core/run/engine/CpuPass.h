#pragma once

#include "core/cpu/CpuDevice.h"
#include "core/run/engine/Execution.h"

namespace wg::run {

/// Gives each buffer a copy of what it holds before the first launch.
void placeOnCpu(cpu::CpuDevice &device, Execution &execution, const lab::Plan &plan, HostValues &values);

/// A lab on the CPU device, which works on host memory in place. The build and the values outlive it.
class CpuPass
{
public:
    /// Throws Error for code that the device cannot execute.
    CpuPass(const Build &build, HostValues &values, uint64_t memoryBytes);

    Execution &execution() { return m_execution; }
    /// Gives each buffer a copy of what it holds before the first launch.
    void place();
    /// What each buffer holds now; its HostValues::before if that is unchanged.
    std::vector<Block> results();

private:
    const lab::Plan &m_plan;
    HostValues &m_values;
    cpu::CpuDevice m_device;
    Execution m_execution;
};

} // namespace wg::run
