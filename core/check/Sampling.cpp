#include "core/check/Sampling.h"

#include <algorithm>
#include <numeric>

namespace wg::check {
namespace {

constexpr uint64_t stretchBlocks = 32;

std::vector<uint64_t> edgeBlocks(Dim3 grid)
{
    std::vector<uint64_t> blocks;
    for (const size_t count : {2, 5}) {
        const auto along = [&](uint32_t size) {
            std::vector<uint32_t> places{0, size - 1, std::min(1U, size - 1), size - std::min(2U, size), size / 2};
            places.resize(count);
            return places;
        };
        for (const uint32_t z : along(grid.z))
            for (const uint32_t y : along(grid.y))
                for (const uint32_t x : along(grid.x))
                    if (std::ranges::count(blocks, grid.indexOf({x, y, z})) == 0)
                        blocks.push_back(grid.indexOf({x, y, z}));
    }
    return blocks;
}

} // namespace

BlockOrder::BlockOrder(Dim3 grid, bool rises) : m_blocks(grid.volume()), m_stretches((m_blocks - 1) / stretchBlocks + 1)
{
    if (rises)
        return;
    m_sortedEdges = m_edges = edgeBlocks(grid);
    std::ranges::sort(m_sortedEdges);
    // Steps of about the golden ratio spread most evenly, and they reach every stretch if they share no factor.
    m_stride = m_stretches / 1597 * 987 + m_stretches % 1597 * 987 / 1597;
    while (std::gcd(m_stride, m_stretches) != 1)
        ++m_stride;
}

std::vector<uint64_t> BlockOrder::take(uint64_t count)
{
    std::vector<uint64_t> blocks;
    for (const uint64_t end = m_taken + std::min(count, left()); m_taken < end;) {
        if (m_taken < m_edges.size()) {
            blocks.push_back(m_edges[m_taken++]);
            continue;
        }
        const uint64_t block = m_stretch * stretchBlocks + m_inStretch;
        if (++m_inStretch == stretchBlocks) {
            m_inStretch = 0;
            m_stretch = (m_stretch + m_stride) % m_stretches;
        }
        if (block < m_blocks && !std::ranges::binary_search(m_sortedEdges, block)) {
            blocks.push_back(block);
            ++m_taken;
        }
    }
    return blocks;
}

} // namespace wg::check
