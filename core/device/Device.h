#pragma once

#include "core/base/Finding.h"
#include "core/device/Properties.h"

#include <chrono>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>

namespace wg::device {

/// A pointer as kernels see it. The host cannot follow it.
using Address = uint64_t;

struct Range {
    Address address = 0;
    uint64_t bytes = 0;
};

struct KernelResources {
    int registers = 0; ///< 0 where the device has no such thing.
    uint32_t staticSharedBytes = 0;
    uint32_t localBytes = 0;
    uint32_t maxThreadsPerBlock = 1024;
};

/// Loaded code with its variables. It must not outlive its device.
class Module
{
public:
    virtual ~Module() = default;

    /// A `__device__` or `__constant__` variable, by its mangled name.
    virtual std::optional<Range> variable(const std::string &symbol) = 0;
    /// Throws Error, with the source line, if the device cannot run this kernel.
    virtual KernelResources resources(const std::string &kernelSymbol) = 0;
};

struct Launch {
    std::string kernelSymbol;
    Dim3 grid;
    Dim3 block;
    uint32_t dynamicSharedBytes = 0;
    std::vector<std::vector<std::byte>> arguments; ///< The bytes of each parameter.
    bool isCooperative = false;                    ///< The kernel synchronises its whole grid.
};

/// When to give up on a launch.
struct LaunchControl {
    std::stop_token stop;
    std::optional<std::chrono::steady_clock::time_point> deadline;
    /// Without a deadline: how long the launch may go with no sign of progress.
    std::chrono::milliseconds patience{30'000};
    /// Called about ten times a second on the launching thread, by devices that can count finished blocks.
    std::function<void(uint64_t blocksDone, uint64_t blocks)> progress;
};

struct LaunchResult {
    double milliseconds = 0;
    std::string output; ///< What the kernel printed.
    std::optional<Finding> fault;
    bool cancelled = false;
};

/// Something that runs kernels. One thread uses it at a time, every call blocks, and failures throw Error.
class Device
{
public:
    virtual ~Device() = default;

    virtual const Properties &properties() const = 0;
    virtual uint64_t freeBytes() = 0;

    /// `name` is what messages call the allocation, and `elementBytes` how they count in it.
    virtual Address allocate(uint64_t bytes, const std::string &name, uint32_t elementBytes) = 0;
    virtual void release(Address address) = 0;
    virtual void upload(Address to, std::span<const std::byte> from) = 0;
    virtual void download(std::span<std::byte> to, Address from) = 0;
    virtual void copy(Address to, Address from, uint64_t bytes) = 0;
    virtual void fill(Address to, std::byte value, uint64_t bytes) = 0;

    /// `image` is a CUBIN for a GPU, and PTX for the CPU device.
    virtual std::unique_ptr<Module> load(std::string_view image) = 0;
    virtual LaunchResult launch(Module &module, const Launch &launch, const LaunchControl &control) = 0;
};

} // namespace wg::device
