#pragma once

#include "core/lab/Steps.h"
#include "core/run/engine/HostValues.h"

namespace wg::run {

/// A lab's code and buffers on a device. The device and the build outlive it. Its functions throw Error.
class Execution
{
public:
    /// Loads the code, and checks each launch against what the device says of its kernel.
    Execution(device::Device &device, const Build &build);
    ~Execution();
    Execution(const Execution &) = delete;
    Execution &operator=(const Execution &) = delete;

    /// Whether the buffer is a variable of the source, which has its place from the start.
    bool isVariable(size_t buffer) const { return m_places[buffer].isVariable; }
    /// A variable without a fill starts with its own initial value. Call this before HostValues::fill().
    void readVariables(HostValues &values);
    /// Gives a buffer its place, which is released at the end. `memory` is what the device has adopted for it, if so.
    void place(size_t buffer, device::Address address, Block memory = nullptr);
    device::Address address(size_t buffer) const { return m_places[buffer].address; }
    /// Null unless the device works in host memory. It follows swaps, as the address does.
    const Block &memory(size_t buffer) const { return m_places[buffer].memory; }
    device::Device &device() { return m_device; }
    device::Module &module() { return *m_module; }

    /// Called for each buffer whose address has changed in a swap.
    std::function<void(size_t buffer)> onMoved = [](size_t) {};

    /// What the launches so far came to.
    struct Tally {
        double milliseconds = 0;
        uint64_t launches = 0;
        uint64_t bytes = 0;
        std::string output;
    };

    /// Carries out the launches and swaps, or only so many launches. Throws Interrupted.
    void runSteps(Tally &tally, device::LaunchControl control, const ProgressSink &progress,
                  std::optional<uint64_t> launchLimit = {});

private:
    struct Place {
        device::Address address = 0;
        Block memory;
        bool isVariable = false;
    };

    struct Kernel {
        std::string symbol;
        lab::Signature signature;
        device::KernelResources resources;
        bool isCooperative = false;
    };

    const Kernel &kernelOf(const lab::Launch &launch);
    device::Launch bindLaunch(const lab::Launch &launch, Tally &tally);
    void swap(const lab::Swap &swap);

    device::Device &m_device;
    const Build &m_build;
    std::unique_ptr<device::Module> m_module;
    std::vector<Place> m_places;
    std::map<std::string, Kernel> m_kernels;
};

} // namespace wg::run
