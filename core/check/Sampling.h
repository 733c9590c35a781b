#pragma once

#include "core/base/Dim3.h"

#include <vector>

namespace wg::check {

/// Hands out each block of a grid once, in an order of which every prefix is a good sample: the corners, their
/// neighbours and the middles of the edges, and then stretches of neighbouring blocks from all over the grid.
class BlockOrder
{
public:
    /// With `rises`, the order is the plain one, which blocks that wait for each other rely on.
    BlockOrder(Dim3 grid, bool rises);

    uint64_t taken() const { return m_taken; }
    uint64_t left() const { return m_blocks - m_taken; }
    /// The next linear indices; fewer than `count` only at the end.
    std::vector<uint64_t> take(uint64_t count);

private:
    uint64_t m_blocks;
    std::vector<uint64_t> m_edges;
    std::vector<uint64_t> m_sortedEdges;
    uint64_t m_stretches;
    uint64_t m_stride = 1;
    uint64_t m_stretch = 0;
    uint64_t m_inStretch = 0;
    uint64_t m_taken = 0;
};

} // namespace wg::check
