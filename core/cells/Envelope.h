#pragma once

#include "core/cells/Plane.h"
#include "core/cells/Range.h"

#include <stop_token>

namespace wg::cells {

/// What some neighbouring items have in one lane.
struct Extent {
    Range range;
    uint8_t marks = 0;
};

/// A plane's items as one long line, reduced so that no peak and no mark is lost. It never changes, and any thread
/// may read it.
class Envelope
{
public:
    /// Reads the whole plane, on all cores. If it is stopped, the result is of no use.
    explicit Envelope(Plane plane, const std::stop_token &stop = {});

    Range range() const { return m_range; }
    /// Shares `count` items from `first` on among `buckets`, and gives each bucket's lanes in turn. Wide buckets take
    /// in up to 255 items of their neighbours.
    std::vector<Extent> reduce(uint64_t first, uint64_t count, uint64_t buckets,
                               const std::stop_token &stop = {}) const;

private:
    Plane m_plane;
    Range m_range;
    std::vector<Extent> m_chunks;
};

} // namespace wg::cells
