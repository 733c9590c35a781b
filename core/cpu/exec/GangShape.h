#pragma once

#include "core/base/Dim3.h"
#include "core/cpu/program/LaneMask.h"

#include <algorithm>

namespace wg::cpu {

/// A gang is the threads that execute each op together: one block, or a rectangle of neighbouring blocks when they
/// are small. Its blocks lie one after another in its lanes.
struct GangShape {
    Dim3 block;
    Dim3 blocks;               ///< How many blocks it spans along each axis of the grid.
    uint32_t blockLanes = 1;   ///< A block's threads, and the lanes after them that keep warps apart.
    uint32_t sharedStride = 0; ///< The bytes of shared memory for each block.

    uint32_t blockCount() const { return uint32_t(blocks.volume()); }
    /// The length of a row: whole warps.
    uint32_t lanes() const { return (blockCount() * blockLanes + warpLanes - 1) / warpLanes * warpLanes; }

    /// A lane without a thread answers as the nearest one before it.
    uint32_t blockOf(unsigned lane) const { return std::min(lane / blockLanes, blockCount() - 1); }
    uint32_t threadOf(unsigned lane) const
    {
        return std::min(lane - blockOf(lane) * blockLanes, uint32_t(block.volume()) - 1);
    }

    /// The threads of its blocks that lie within `extent` of its first.
    LaneMask threadsWithin(Dim3 extent) const;

    bool operator==(const GangShape &) const = default;
};

} // namespace wg::cpu
