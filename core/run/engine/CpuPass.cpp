#include "core/run/engine/CpuPass.h"

namespace wg::run {

CpuPass::CpuPass(const Build &build, HostValues &values, uint64_t memoryBytes)
    : m_plan(build.plan), m_values(values), m_device(memoryBytes), m_execution(m_device, build)
{}

void CpuPass::place()
{
    for (size_t i = 0; i < m_plan.buffers.size(); ++i) {
        if (m_execution.isVariable(i)) {
            m_device.upload(m_execution.address(i), m_values.before[i]->bytes());
            continue;
        }
        const lab::Buffer &buffer = m_plan.buffers[i];
        const Block block = m_values.copyOfBefore(i);
        m_execution.place(i, m_device.adopt(block->bytes(), buffer.name, buffer.layout.type.bytes), block);
    }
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
