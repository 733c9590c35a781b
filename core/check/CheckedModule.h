#pragma once

#include "core/check/shadow/Array.h"
#include "core/device/Device.h"

#include <map>

namespace wg::cpu {
class CpuDevice;
}

namespace wg::check {

/// Code that a Checker has loaded. While it lives, its variables are among `arrays`.
class CheckedCode
{
public:
    CheckedCode(cpu::CpuDevice &device, Arrays &arrays, std::string_view ptx);
    ~CheckedCode();
    CheckedCode(const CheckedCode &) = delete;
    CheckedCode &operator=(const CheckedCode &) = delete;

    device::Module &module() { return *m_module; }
    const Names &names() const { return m_names; }
    /// Lowers it when it is first asked for.
    const Kernel &kernel(const std::string &symbol, std::span<const std::string> headers);

private:
    cpu::CpuDevice &m_device;
    Arrays &m_arrays;
    std::unique_ptr<device::Module> m_module;
    Names m_names;
    std::vector<device::Address> m_variables;
    std::map<std::string, Kernel> m_kernels;
};

/// The caller's handle. A launch that has been put off keeps the code alive after it.
struct CheckedModule final : device::Module {
    explicit CheckedModule(std::shared_ptr<CheckedCode> loaded) : code(std::move(loaded)) {}

    std::optional<device::Range> variable(const std::string &symbol) override
    {
        return code->module().variable(symbol);
    }
    device::KernelResources resources(const std::string &symbol) override { return code->module().resources(symbol); }

    std::shared_ptr<CheckedCode> code;
};

} // namespace wg::check
