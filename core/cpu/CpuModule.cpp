#include "core/cpu/CpuModule.h"

#include "core/base/Phrase.h"
#include "core/cpu/Observer.h"
#include "core/cpu/launch/Launcher.h"
#include "core/cpu/lower/Lower.h"
#include "core/cpu/memory/Memory.h"
#include "core/cpu/program/Program.h"
#include "core/cpu/rewrite/Rewrite.h"
#include "core/ptx/Module.h"

#include <algorithm>

namespace wg::cpu {
namespace {

std::shared_ptr<const ptx::Module> prepared(std::string_view text)
{
    auto module = std::make_shared<ptx::Module>(ptx::parse(std::string(text)));
    for (ptx::Function &function : module->functions) {
        rewrite::expand(function);
        if (!module->isDebug)
            rewrite::contract(function);
    }
    return module;
}

/// A GPU's compiler refuses these, and PTX comes here without passing through it.
void checkConstantMemory(const ptx::Module &module)
{
    uint64_t bytes = 0;
    for (const ptx::Variable &variable : module.variables)
        bytes += variable.space == ptx::Space::Const ? variable.bytes : 0;
    if (const uint32_t limit = device::Properties().constantBytes; bytes > limit)
        throw Error(phrase("The __constant__ variables take {} bytes, and the limit is {} bytes.", bytes, limit));
}

} // namespace

CpuModule::CpuModule(std::string_view text, Memory &memory) : m_memory(memory), m_ptx(prepared(text))
{
    checkConstantMemory(*m_ptx);
    try {
        allocateVariables();
        initialiseVariables();
    } catch (...) {
        releaseVariables();
        throw;
    }
}

CpuModule::~CpuModule()
{
    releaseVariables();
}

void CpuModule::allocateVariables()
{
    for (const ptx::Variable &variable : m_ptx->variables)
        m_addresses.push_back(variable.space == ptx::Space::Shared
                                  ? 0
                                  : m_memory
                                        .add({.space = variable.space,
                                              .origin = Region::Origin::Variable,
                                              .elementBytes = ptx::byteSize(variable.type),
                                              .bytes = variable.bytes,
                                              .name = std::string(variable.name)})
                                        .address);
}

void CpuModule::initialiseVariables()
{
    for (size_t index = 0; index < m_addresses.size(); ++index) {
        const ptx::Variable &variable = m_ptx->variables[index];
        const auto write = [&](uint64_t offset, std::span<const std::byte> bytes) {
            std::ranges::copy(bytes, m_memory.bytesAt(m_addresses[index] + offset, bytes.size()).begin());
        };
        write(0, variable.initialBytes);
        for (const ptx::Relocation &relocation : variable.relocations) {
            const ptx::Operand &target = relocation.target;
            const uint64_t pointer = target.kind == ptx::Operand::Kind::Function
                                         ? address::ofFunction(target.index)
                                         : m_addresses.at(target.index) + target.value;
            write(relocation.offset,
                  std::as_bytes(std::span(&pointer, 1)).subspan(relocation.firstByte, relocation.bytes));
        }
    }
}

void CpuModule::releaseVariables()
{
    for (const uint64_t address : m_addresses)
        if (address != 0)
            m_memory.remove(address);
}

std::optional<device::Range> CpuModule::variable(const std::string &symbol)
{
    for (size_t index = 0; index < m_addresses.size(); ++index)
        if (m_addresses[index] != 0 && m_ptx->variables[index].name == symbol)
            return device::Range{m_addresses[index], m_ptx->variables[index].bytes};
    return std::nullopt;
}

device::KernelResources CpuModule::resources(const std::string &kernelSymbol)
{
    return resourcesOf(*kernel(kernelSymbol).program);
}

CpuModule::Kernel &CpuModule::kernel(const std::string &symbol)
{
    if (const auto known = m_kernels.find(symbol); known != m_kernels.end())
        return known->second;
    std::unique_ptr<Program> program = lower(symbol, {.forSpeed = true});
    auto launcher = std::make_unique<Launcher>(*program, m_memory);
    return m_kernels[symbol] = {std::move(program), std::move(launcher)};
}

std::unique_ptr<Program> CpuModule::lower(const std::string &kernelSymbol, const LoweringOptions &options) const
{
    return lowerKernel(m_ptx, m_addresses, kernelSymbol, options);
}

device::KernelResources resourcesOf(const Program &program)
{
    const std::optional<Dim3> &bound =
        program.kernel->maxThreads ? program.kernel->maxThreads : program.kernel->requiredThreads;
    return {.staticSharedBytes = program.staticSharedBytes,
            .localBytes = program.stackBytes,
            .maxThreadsPerBlock = uint32_t(std::min<uint64_t>(bound ? bound->volume() : maxLanes, maxLanes))};
}

} // namespace wg::cpu
