#pragma once

#include "core/device/Properties.h"

#include <string_view>
#include <vector>

namespace wg::gpu {

// Pure functions: they need no driver and no GPU.

/// How much of one multiprocessor a kernel can fill.
struct Occupancy {
    enum class Limit : uint8_t { Warps, Blocks, Registers, SharedMemory };

    uint32_t blocks = 0; ///< At once. 0 if a block of this size cannot launch.
    uint32_t warps = 0;
    double fraction = 0; ///< Of the warps that a multiprocessor can hold.
    Limit limit = Limit::Warps;
};

/// "registers", "shared memory", ...
std::string name(Occupancy::Limit limit);

/// `sharedBytes` is a block's static and dynamic shared memory together.
Occupancy occupancy(const device::Properties &card, uint32_t blockThreads, uint32_t registersPerThread,
                    uint32_t sharedBytes);

/// Cards to choose from where there is no GPU, oldest first. They have a name, a capability, and the limits that
/// occupancy() reads.
const std::vector<device::Properties> &knownCards();

} // namespace wg::gpu
