#pragma once

#include "core/device/Device.h"

#include <map>

namespace wg::cpu {

class Launcher;
class Memory;
struct LoweringOptions;
struct Observation;
struct Program;
struct Region;

/// Executes PTX on this machine's cores, as a device of compute capability 8.0.
class CpuDevice : public device::Device
{
public:
    /// `memoryBytes` is how much it offers for allocations.
    explicit CpuDevice(uint64_t memoryBytes);
    ~CpuDevice() override;

    /// Makes host memory an allocation, without a copy. It must stay valid until release().
    device::Address adopt(std::span<std::byte> bytes, const std::string &name, uint32_t elementBytes);
    /// Likewise, at an address that a host process could have, as managed memory needs.
    void adoptAt(device::Address address, std::span<std::byte> bytes, const std::string &name, uint32_t elementBytes);
    /// How much `malloc` in kernels can hand out.
    void setHeapBytes(uint64_t bytes);

    const device::Properties &properties() const override { return m_properties; }
    uint64_t freeBytes() override;
    device::Address allocate(uint64_t bytes, const std::string &name, uint32_t elementBytes) override;
    void release(device::Address address) override;
    void upload(device::Address to, std::span<const std::byte> from) override;
    void download(std::span<std::byte> to, device::Address from) override;
    void copy(device::Address to, device::Address from, uint64_t bytes) override;
    void fill(device::Address to, std::byte value, uint64_t bytes) override;
    std::unique_ptr<device::Module> load(std::string_view image) override;
    device::LaunchResult launch(device::Module &module, const device::Launch &launch,
                                const device::LaunchControl &control) override;

    /// Prepares a kernel of a module of this device for observe(). Throws Error for what the device cannot execute.
    std::unique_ptr<Program> lower(device::Module &module, const std::string &kernelSymbol,
                                   const LoweringOptions &options);
    device::LaunchResult observe(const std::shared_ptr<const Program> &program, const device::Launch &launch,
                                 const device::LaunchControl &control, const Observation &observation);
    /// The allocation or variable that an address belongs to, if any.
    const Region *regionAt(device::Address address) const;

private:
    device::Properties m_properties;
    std::unique_ptr<Memory> m_memory;
    std::map<std::shared_ptr<const Program>, std::unique_ptr<Launcher>> m_observed;
};

} // namespace wg::cpu
