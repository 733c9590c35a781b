#pragma once

#include "core/program/Build.h"
#include "core/program/Recording.h"

#include <unordered_map>

namespace wg::program {

/// Does again, on any device, what a program did. That device has addresses of its own, so those in arguments and in
/// uploaded pointers are translated. The device and the recording outlive it. Its functions throw Error.
/// The size of the heap is for the caller to set.
class Replay
{
public:
    struct Launch {
        const Step *step = nullptr;
        device::Module *module = nullptr;
        device::Launch launch;
    };

    /// `codes` has the PTX of each of the recording's units, or null where one has none.
    Replay(device::Device &device, const Recording &recording, std::vector<Code> codes);
    ~Replay();
    Replay(const Replay &) = delete;
    Replay &operator=(const Replay &) = delete;

    /// Makes the allocations that are shown as buffers now, with the poison in them, and never frees them.
    void keepBuffers();
    /// Carries out all that comes before the next launch, and returns that for the caller to run.
    std::optional<Launch> next();
    /// 0 unless the allocation exists now.
    device::Address address(uint32_t allocation) const { return m_isLive[allocation] ? m_addresses[allocation] : 0; }

    /// Called for each allocation or variable, once it has its place.
    std::function<void(uint32_t allocation)> onPlaced = [](uint32_t) {};
    /// Called after each upload, copy and fill.
    std::function<void(const Step &)> onStored = [](const Step &) {};

private:
    void carryOut(const Step &step);
    device::Module *module(uint32_t unit) const { return m_modules.at(m_modules.size() - m_codes.size() + unit).get(); }
    void create(uint32_t index);
    void place(uint32_t index);
    void release(uint32_t index);
    void upload(const Step &step);
    void learnAddresses(const Step &step);
    void translate(std::span<std::byte> bytes) const;
    device::Address at(const Region &region, uint64_t row) const;

    device::Device &m_device;
    const Recording &m_recording;
    std::vector<Code> m_codes;
    std::vector<std::unique_ptr<device::Module>> m_modules; ///< Those of the latest Load are last.
    std::vector<device::Address> m_addresses;
    std::vector<bool> m_isLive;
    std::map<device::Address, uint32_t> m_byRecordedAddress;
    std::unordered_map<device::Address, device::Address> m_learnt; ///< Of functions, and of blocks on the heap.
    size_t m_next = 0;
    size_t m_kept = 0;
};

/// The extents of an allocation in its elements, or in bytes if those are not known.
std::vector<uint64_t> shapeOf(const Allocation &allocation);

} // namespace wg::program
