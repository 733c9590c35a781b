#include "core/run/engine/CpuPass.h"

namespace wg::run {

void placeOnCpu(cpu::CpuDevice &device, Execution &execution, const lab::Plan &plan, HostValues &values)
{
    for (size_t i = 0; i < plan.buffers.size(); ++i) {
        if (execution.isVariable(i)) {
            device.upload(execution.address(i), values.before[i]->bytes());
            continue;
        }
        const lab::Buffer &buffer = plan.buffers[i];
        const Block block = values.copyOfBefore(i);
        execution.place(i, device.adopt(block->bytes(), buffer.name, buffer.layout.type.bytes), block);
    }
}

CpuPass::CpuPass(const Build &build, HostValues &values, uint64_t memoryBytes)
    : m_plan(build.plan), m_values(values), m_device(memoryBytes), m_execution(m_device, build)
{}

void CpuPass::place()
{
    placeOnCpu(m_device, m_execution, m_plan, m_values);
}

std::vector<Block> CpuPass::results()
{
    std::vector<Block> results;
    for (size_t i = 0; i < m_plan.buffers.size(); ++i) {
        const Block block = m_execution.isVariable(i) ? m_values.allocate(i) : m_execution.memory(i);
        if (m_execution.isVariable(i))
            m_device.download(block->bytes(), m_execution.address(i));
        results.push_back(m_values.before[i] && m_values.equalsBefore(i, *block) ? m_values.before[i] : block);
    }
    return results;
}

} // namespace wg::run
