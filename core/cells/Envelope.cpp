#include "core/cells/Envelope.h"

#include "core/cells/Remote.h"
#include "core/cells/Scan.h"

#include <array>

namespace wg::cells {
namespace {

constexpr uint64_t chunkItems = 256;

Extent extentOf(const Samples &cells, uint64_t first, uint64_t end, uint64_t step)
{
    // Four ranges at once, because each comparison waits for the one before it.
    std::array<Range, 4> ranges;
    Extent extent;
    uint64_t at = first;
    for (; at + 3 * step < end; at += 4 * step) {
        for (size_t k = 0; k < ranges.size(); ++k) {
            ranges[k].add(cells.values[at + k * step]);
            extent.marks |= cells.marks[at + k * step];
        }
    }
    for (; at < end; at += step) {
        extent.range.add(cells.values[at]);
        extent.marks |= cells.marks[at];
    }
    for (const Range &range : ranges)
        extent.range.add(range);
    return extent;
}

} // namespace

Envelope::Envelope(Plane plane, const std::stop_token &stop) : m_plane(std::move(plane))
{
    if (m_plane.remote()) {
        m_range = askRemote(m_plane, EnvelopeQuery{}, stop);
        return;
    }
    const uint64_t lanes = m_plane.lanes();
    const uint64_t chunkCells = chunkItems * lanes;
    const uint64_t chunks = (m_plane.size() + chunkCells - 1) / chunkCells;
    const uint64_t together = std::max<uint64_t>(1, pieceCells / chunkCells);
    m_chunks.resize(chunks * lanes);
    forEachPiece((chunks + together - 1) / together, stop, [&](uint64_t piece, Samples &cells) {
        const uint64_t count = std::min(together, chunks - piece * together);
        m_plane.read(cells, piece * together * chunkCells, count * chunkCells);
        for (uint64_t chunk = 0; chunk < count; ++chunk) {
            for (uint64_t lane = 0; lane < lanes; ++lane) {
                m_chunks[(piece * together + chunk) * lanes + lane] =
                    extentOf(cells, chunk * chunkCells + lane, (chunk + 1) * chunkCells, lanes);
            }
        }
    });
    for (const Extent &chunk : m_chunks)
        m_range.add(chunk.range);
}

std::vector<Extent> Envelope::reduce(uint64_t first, uint64_t count, uint64_t buckets,
                                     const std::stop_token &stop) const
{
    if (m_plane.remote())
        return askRemote(m_plane, ExtentsQuery{first, count, buckets}, stop);
    const uint64_t lanes = m_plane.lanes();
    std::vector<Extent> result(buckets * lanes);
    const bool isFine = count < buckets * chunkItems;
    Samples cells;
    for (uint64_t bucket = 0; bucket < buckets; ++bucket) {
        const uint64_t begin = first + count * bucket / buckets;
        const uint64_t end = first + count * (bucket + 1) / buckets;
        if (isFine)
            m_plane.read(cells, begin * lanes, (end - begin) * lanes);
        for (uint64_t lane = 0; lane < lanes; ++lane) {
            Extent &extent = result[bucket * lanes + lane];
            if (isFine) {
                extent = extentOf(cells, lane, cells.values.size(), lanes);
                continue;
            }
            for (uint64_t chunk = begin / chunkItems; chunk <= (end - 1) / chunkItems; ++chunk) {
                extent.range.add(m_chunks[chunk * lanes + lane].range);
                extent.marks |= m_chunks[chunk * lanes + lane].marks;
            }
        }
    }
    return result;
}

} // namespace wg::cells
