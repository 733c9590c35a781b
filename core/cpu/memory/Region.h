#pragma once

#include "core/ptx/Type.h"

#include <cstddef>
#include <string>

namespace wg::cpu {

/// An array that a pointer can come from. Each has a stretch of addresses to itself, far wider than it is, so a
/// pointer that has run off either end still tells which array it belongs to.
struct Region {
    /// Reserved is the shared memory that a driver gives cooperative groups. It starts zeroed, and they leave its
    /// barriers so.
    enum class Origin : uint8_t { Allocation, Variable, DynamicShared, Heap, Parameters, Frame, Reserved };

    ptx::Space space = ptx::Space::Global;
    Origin origin = Origin::Allocation;
    bool freed = false;
    uint32_t elementBytes = 1;
    uint64_t address = 0; ///< The generic address of its first byte.
    uint64_t bytes = 0;
    std::byte *data = nullptr; ///< Null in shared and local space, where each block or thread has its own.
    uint32_t offset = 0;       ///< There, its place in a block's shared memory or in a thread's stack.
    std::string name;          ///< As given to Device::allocate, a variable's PTX symbol, or a FrameVariable's name.
};

/// The index of the element that a byte is in. Just before an array's start, that is -1.
constexpr int64_t elementAt(int64_t offset, uint32_t elementBytes)
{
    return offset / elementBytes - (offset % elementBytes < 0);
}

} // namespace wg::cpu
