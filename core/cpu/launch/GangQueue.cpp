#include "core/cpu/launch/GangQueue.h"

namespace wg::cpu {
namespace {

uint32_t gangsAlong(uint32_t grid, uint32_t blocks)
{
    return (grid - 1) / blocks + 1;
}

} // namespace

GangQueue::GangQueue(Dim3 grid, const GangShape &shape, std::span<const uint64_t> chosen, unsigned workers,
                     bool oneByOne)
    : m_grid(grid), m_blocks(shape.blocks), m_gangs{gangsAlong(grid.x, m_blocks.x), gangsAlong(grid.y, m_blocks.y),
                                                    gangsAlong(grid.z, m_blocks.z)},
      m_chosen(chosen), m_size(chosen.empty() ? m_gangs.volume() : chosen.size()),
      // Long runs of neighbours keep the processor's prefetcher going; many batches even out the load.
      m_batchSize(oneByOne ? 1 : std::clamp<uint64_t>(m_size / (uint64_t{workers} * 32), 1, 128))
{}

GangQueue::Batch GangQueue::take()
{
    const uint64_t first = std::min(m_next.fetch_add(m_batchSize, std::memory_order_relaxed), m_size);
    return {first, std::min(first + m_batchSize, m_size)};
}

GangQueue::Placement GangQueue::placementOf(uint64_t gang) const
{
    const Dim3 place = m_gangs.at(m_chosen.empty() ? gang : m_chosen[gang]);
    const Dim3 first{place.x * m_blocks.x, place.y * m_blocks.y, place.z * m_blocks.z};
    return {first,
            {std::min(m_blocks.x, m_grid.x - first.x), std::min(m_blocks.y, m_grid.y - first.y),
             std::min(m_blocks.z, m_grid.z - first.z)}};
}

} // namespace wg::cpu
