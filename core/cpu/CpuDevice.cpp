#include "core/cpu/CpuDevice.h"

#include "core/base/Phrase.h"
#include "core/cpu/CpuModule.h"
#include "core/cpu/launch/Launcher.h"
#include "core/cpu/memory/Memory.h"
#include "core/cpu/program/Program.h"
#include "core/device/Limits.h"

#include <hwy/targets.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace wg::cpu {
namespace {

void checkLimits(const device::Properties &properties, const Program &program, const device::Launch &launch)
{
    if (const auto broken =
            device::brokenLimit(properties, resourcesOf(program), launch.grid, launch.block, launch.dynamicSharedBytes))
        throw Error(*broken);
}

Region regionOver(std::span<std::byte> bytes, const std::string &name, uint32_t elementBytes)
{
    return {.elementBytes = std::max(elementBytes, 1U), .bytes = bytes.size(), .data = bytes.data(), .name = name};
}

} // namespace

CpuDevice::CpuDevice(uint64_t memoryBytes)
    : m_properties{.name = phrase("CPU device"),
                   .multiprocessors = int(Launcher::coreCount()),
                   .memoryBytes = memoryBytes},
      m_memory(std::make_unique<Memory>(memoryBytes))
{
    if (const char *widest = std::getenv("WARPGLASS_SIMD"); widest && widest == std::string_view("avx2"))
        hwy::DisableTargets(HWY_AVX3);
}

CpuDevice::~CpuDevice() = default;

device::Address CpuDevice::adopt(std::span<std::byte> bytes, const std::string &name, uint32_t elementBytes)
{
    return m_memory->add(regionOver(bytes, name, elementBytes)).address;
}

void CpuDevice::adoptAt(device::Address address, std::span<std::byte> bytes, const std::string &name,
                        uint32_t elementBytes)
{
    m_memory->addAtHostAddress(address, regionOver(bytes, name, elementBytes));
}

void CpuDevice::setHeapBytes(uint64_t bytes)
{
    m_memory->setHeapBytes(bytes);
}

uint64_t CpuDevice::freeBytes()
{
    return m_memory->freeBytes();
}

device::Address CpuDevice::allocate(uint64_t bytes, const std::string &name, uint32_t elementBytes)
{
    return m_memory->add({.elementBytes = std::max(elementBytes, 1U), .bytes = bytes, .name = name}).address;
}

void CpuDevice::release(device::Address address)
{
    m_memory->remove(address);
}

void CpuDevice::upload(device::Address to, std::span<const std::byte> from)
{
    std::ranges::copy(from, m_memory->bytesAt(to, from.size()).begin());
}

void CpuDevice::download(std::span<std::byte> to, device::Address from)
{
    std::ranges::copy(m_memory->bytesAt(from, to.size()), to.begin());
}

void CpuDevice::copy(device::Address to, device::Address from, uint64_t bytes)
{
    if (bytes != 0)
        std::memmove(m_memory->bytesAt(to, bytes).data(), m_memory->bytesAt(from, bytes).data(), bytes);
}

void CpuDevice::fill(device::Address to, std::byte value, uint64_t bytes)
{
    std::ranges::fill(m_memory->bytesAt(to, bytes), value);
}

std::unique_ptr<device::Module> CpuDevice::load(std::string_view image)
{
    return std::make_unique<CpuModule>(image, *m_memory);
}

device::LaunchResult CpuDevice::launch(device::Module &module, const device::Launch &launch,
                                       const device::LaunchControl &control)
{
    CpuModule::Kernel &kernel = dynamic_cast<CpuModule &>(module).kernel(launch.kernelSymbol);
    checkLimits(m_properties, *kernel.program, launch);
    return kernel.launcher->launch(launch, control, nullptr);
}

std::unique_ptr<Program> CpuDevice::lower(device::Module &module, const std::string &kernelSymbol,
                                          const LoweringOptions &options)
{
    return dynamic_cast<CpuModule &>(module).lower(kernelSymbol, options);
}

device::LaunchResult CpuDevice::observe(const std::shared_ptr<const Program> &program, const device::Launch &launch,
                                        const device::LaunchControl &control, const Observation &observation)
{
    checkLimits(m_properties, *program, launch);
    std::unique_ptr<Launcher> &launcher = m_observed[program];
    if (!launcher)
        launcher = std::make_unique<Launcher>(*program, *m_memory);
    return launcher->launch(launch, control, &observation);
}

const Region *CpuDevice::regionAt(device::Address address) const
{
    return m_memory->find(address);
}

} // namespace wg::cpu
