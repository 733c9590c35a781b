#include "core/check/CheckedModule.h"

#include "core/cpu/CpuDevice.h"

namespace wg::check {

CheckedCode::CheckedCode(cpu::CpuDevice &device, Arrays &arrays, std::string_view ptx)
    : m_device(device), m_arrays(arrays), m_module(device.load(ptx)), m_names(std::string(ptx))
{
    for (const ptx::Variable &variable : m_names.module().variables) {
        const std::string symbol(variable.name);
        if (const std::optional<device::Range> range = m_module->variable(symbol)) {
            m_variables.push_back(range->address);
            arrays[range->address] = {Names::ofVariable(symbol), symbol, range->bytes,
                                      m_names.layoutOfVariable(symbol)};
        }
    }
}

CheckedCode::~CheckedCode()
{
    for (const device::Address address : m_variables)
        m_arrays.erase(address);
}

const Kernel &CheckedCode::kernel(const std::string &symbol, std::span<const std::string> headers)
{
    if (const auto known = m_kernels.find(symbol); known != m_kernels.end())
        return known->second;
    const cpu::LoweringOptions options{
        .frameVariables = [&](const ptx::Function &function) { return m_names.frameVariables(function); }};
    return m_kernels.try_emplace(symbol, m_device.lower(*m_module, symbol, options), headers).first->second;
}

} // namespace wg::check
