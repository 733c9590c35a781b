#pragma once

#include "core/cpu/exec/GangShape.h"

#include <atomic>
#include <span>

namespace wg::cpu {

/// Hands out the gangs of a launch, in order, to any number of threads.
class GangQueue
{
public:
    struct Batch {
        uint64_t next = 0;
        uint64_t end = 0;
    };

    struct Placement {
        Dim3 firstBlock;
        Dim3 blocks; ///< Fewer than the shape's at the edge of the grid.
    };

    /// `chosen` are the linear indices of the blocks to run, if not all. With `oneByOne`, no gang is held back while
    /// a later one runs.
    GangQueue(Dim3 grid, const GangShape &shape, std::span<const uint64_t> chosen, unsigned workers, bool oneByOne);

    uint64_t size() const { return m_size; }
    /// Empty when none are left.
    Batch take();
    Placement placementOf(uint64_t gang) const;

private:
    Dim3 m_grid;
    Dim3 m_blocks;
    Dim3 m_gangs;
    std::span<const uint64_t> m_chosen;
    uint64_t m_size;
    uint64_t m_batchSize;
    alignas(64) std::atomic<uint64_t> m_next = 0;
};

} // namespace wg::cpu
