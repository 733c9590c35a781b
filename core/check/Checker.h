#pragma once

#include "core/device/Device.h"

namespace wg::check {

struct Options {
    bool checksAllBlocks = false;
    /// The work that one launch may take before it is sampled, in units of about a nanosecond of one core. A run may
    /// take three times as much, and then checks only the first launch of each kernel and configuration.
    uint64_t budget = 4'000'000'000;
    uint64_t memoryBytes = uint64_t{1} << 40; ///< What it offers for allocations.
    std::string source;                       ///< The text of `.file` 1, if hints are to use the student's own names.
    /// The user's other files. What happens in any further file is reported at the user's line that led there.
    std::vector<std::string> headers;
};

/// A CPU device that looks for mistakes in all that it runs. Give it the allocations, copies and launches of a run, in
/// order, and then ask for the findings. Memory is uninitialised until something is put there.
///
/// One thread uses it at a time.
class Checker final : public device::Device
{
public:
    explicit Checker(Options options = {});
    ~Checker() override;

    const device::Properties &properties() const override;
    uint64_t freeBytes() override;
    /// How much `malloc` in kernels can hand out.
    void setHeapBytes(uint64_t bytes);
    device::Address allocate(uint64_t bytes, const std::string &name, uint32_t elementBytes) override;
    void release(device::Address address) override;
    void upload(device::Address to, std::span<const std::byte> from) override;
    /// Throws Error if the values were too much work to compute. Checking never needs this.
    void download(std::span<std::byte> to, device::Address from) override;
    void copy(device::Address to, device::Address from, uint64_t bytes) override;
    void fill(device::Address to, std::byte value, uint64_t bytes) override;
    /// `image` is PTX built with -G, or optimised where that fails.
    std::unique_ptr<device::Module> load(std::string_view image) override;
    /// Blocks that are not sampled run only if something later needs their values. The result's `fault` is among
    /// findings() too; after one, or a stop, later launches are only counted. Throws Error for a kernel that the CPU
    /// device cannot execute, with the same effect.
    device::LaunchResult launch(device::Module &module, const device::Launch &launch,
                                const device::LaunchControl &control) override;

    /// Makes initialised host memory an allocation, without a copy. Launches change it, and it must outlive them.
    device::Address adopt(std::span<std::byte> bytes, const std::string &name, uint32_t elementBytes);
    /// What messages call the allocation or variable at `address` from now on; after a swap, call it for both.
    /// `shape` may be empty, and an `elementBytes` of 0 leaves it to the type of the kernel's parameter.
    void describe(device::Address address, const std::string &name, uint32_t elementBytes,
                  const std::vector<uint64_t> &shape);

    /// Of all launches so far, causes before their consequences.
    std::vector<Finding> findings() const;
    /// Of the blocks of all launches so far; 1 if there were none.
    double checkedFraction() const;
    /// If one block outlasted the whole budget, a timeout that names where its threads were. It is no finding in
    /// itself, but it supplies the line when the real device has timed out.
    std::optional<Finding> unfinished() const;

private:
    class Run;
    std::unique_ptr<Run> m_run;
};

} // namespace wg::check
