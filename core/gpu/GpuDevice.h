#pragma once

#include "core/device/Device.h"
#include "core/gpu/Driver.h"

namespace wg::gpu {

class Staging;

/// A real GPU, through the driver API. Only the thread that made it may use it.
class GpuDevice : public device::Device
{
public:
    /// Makes a context, which takes about a tenth of a second. Throws Error.
    explicit GpuDevice(int ordinal);
    ~GpuDevice() override;

    const device::Properties &properties() const override { return m_properties; }
    uint64_t freeBytes() override;
    /// `limit` is a CUlimit. False if the driver refuses.
    bool setLimit(int limit, uint64_t bytes);
    device::Address allocate(uint64_t bytes, const std::string &name, uint32_t elementBytes) override;
    void release(device::Address address) override;
    void upload(device::Address to, std::span<const std::byte> from) override;
    void download(std::span<std::byte> to, device::Address from) override;
    void copy(device::Address to, device::Address from, uint64_t bytes) override;
    void fill(device::Address to, std::byte value, uint64_t bytes) override;
    std::unique_ptr<device::Module> load(std::string_view image) override;
    /// A GPU cannot drop a kernel: after a fault, a timeout or a stop, the device is ruined.
    device::LaunchResult launch(device::Module &module, const device::Launch &launch,
                                const device::LaunchControl &control) override;

    /// Nothing more can be done with it, and only the end of the process frees the card.
    bool isRuined() const { return m_isRuined; }
    /// The driver's own figure for gpu::occupancy()'s blocks.
    uint32_t activeBlocks(device::Module &module, const std::string &kernelSymbol, uint32_t blockThreads,
                          uint32_t dynamicSharedBytes);
    /// The milliseconds that the GPU spends on what `enqueue` gives it, by events.
    double time(const std::function<void()> &enqueue);

private:
    Staging &staging();
    double elapsed() const;

    const Driver &m_driver;
    device::Properties m_properties;
    int m_card = 0;
    Owned m_start{nullptr, nullptr};
    Owned m_end{nullptr, nullptr};
    std::unique_ptr<Staging> m_staging;
    bool m_isRuined = false;
};

} // namespace wg::gpu
