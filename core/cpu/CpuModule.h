#pragma once

#include "core/device/Device.h"

#include <map>

namespace wg::ptx {
struct Module;
}

namespace wg::cpu {

class Launcher;
class Memory;
struct LoweringOptions;
struct Program;

/// PTX that is loaded on the CPU device. A kernel is lowered when it is first asked for.
class CpuModule : public device::Module
{
public:
    struct Kernel {
        std::unique_ptr<Program> program;
        std::unique_ptr<Launcher> launcher;
    };

    CpuModule(std::string_view text, Memory &memory);
    ~CpuModule() override;

    std::optional<device::Range> variable(const std::string &symbol) override;
    device::KernelResources resources(const std::string &kernelSymbol) override;

    Kernel &kernel(const std::string &symbol);
    std::unique_ptr<Program> lower(const std::string &kernelSymbol, const LoweringOptions &options) const;

private:
    void allocateVariables();
    void initialiseVariables();
    void releaseVariables();

    Memory &m_memory;
    std::shared_ptr<const ptx::Module> m_ptx;
    std::vector<uint64_t> m_addresses; ///< By variable; 0 for one in shared space.
    std::map<std::string, Kernel> m_kernels;
};

device::KernelResources resourcesOf(const Program &program);

} // namespace wg::cpu
