#pragma once

#include "core/base/Dim3.h"
#include "core/cpu/program/LaneMask.h"

#include <algorithm>

namespace wg::cpu {

/// A gang is the threads that execute each op together: one block, or a box of neighbouring blocks when they are small.
///
/// Its lanes are dealt to the blocks of one row of that box in turn, a stretch at a time. A stretch is a whole block,
/// or one row of a block's threads: the lanes then run along the data as they would in one wide block.
struct GangShape {
    Dim3 block;
    Dim3 blocks;               ///< How many blocks it spans along each axis of the grid.
    uint32_t blockLanes = 1;   ///< A block's threads, and the lanes after them that keep warps or chunks apart.
    uint32_t stretch = 1;      ///< blockLanes, or block.x.
    uint32_t sharedStride = 0; ///< The bytes of shared memory for each block.

    uint32_t blockCount() const { return uint32_t(blocks.volume()); }
    /// The length of a row: whole warps.
    uint32_t lanes() const { return (blockCount() * blockLanes + warpLanes - 1) / warpLanes * warpLanes; }

    uint32_t laneOf(uint32_t index, uint32_t thread) const
    {
        return index / blocks.x * blocks.x * blockLanes + (thread / stretch * blocks.x + index % blocks.x) * stretch +
               thread % stretch;
    }

    /// A lane without a thread answers as the nearest one before it.
    uint32_t blockOf(unsigned lane) const
    {
        lane = std::min(lane, blockCount() * blockLanes - 1);
        return lane / (blocks.x * blockLanes) * blocks.x + lane / stretch % blocks.x;
    }

    uint32_t threadOf(unsigned lane) const
    {
        lane = std::min(lane, blockCount() * blockLanes - 1) % (blocks.x * blockLanes);
        return std::min(lane / (stretch * blocks.x) * stretch + lane % stretch, uint32_t(block.volume()) - 1);
    }

    /// The threads of its blocks that lie within `extent` of its first.
    LaneMask threadsWithin(Dim3 extent) const;

    bool operator==(const GangShape &) const = default;
};

} // namespace wg::cpu
