#pragma once

#include "core/cells/Overview.h"

namespace wg::cells {

// Each of these may read the whole plane. If it is stopped, its result is of no use.

/// Of the cells that have a value.
struct Summary {
    uint64_t count = 0;
    Range range;
    double sum = 0;
    double squares = 0; ///< Of the distances from the mean.
    MarkCounts marks;

    double mean() const { return sum / double(count); }
    double deviation() const { return std::sqrt(squares / double(count)); }
};

Summary summarize(const Plane &plane, const Rect &rect, const std::stop_token &stop = {});

struct Histogram {
    struct Bin {
        uint64_t count = 0;
        uint64_t unequal = 0; ///< Those of them that mismatch or changed.
    };

    Range range; ///< The outer edges. For integers every edge lies between two of them.
    std::vector<Bin> bins;
};

/// Values outside `range` are left out.
Histogram histogram(const Plane &plane, Range range, const std::stop_token &stop = {});

enum class Direction : uint8_t { Forward, Backward };

/// The nearest position with one of these marks, starting at `from` and going round the end.
std::optional<uint64_t> findMark(const Plane &plane, uint8_t mask, uint64_t from, Direction direction,
                                 const std::stop_token &stop = {});

// These two serve the mouse, and find nothing if another machine is out of reach.

/// The position with one of these marks that is nearest to the middle of `rect`.
std::optional<uint64_t> nearestMark(const Plane &plane, uint8_t mask, const Rect &rect,
                                    const std::stop_token &stop = {});
/// Of `count` positions from `first` on, the first with one of these marks, or else the one whose value is nearest.
std::optional<uint64_t> nearestValue(const Plane &plane, uint8_t mask, uint64_t first, uint64_t count, double value,
                                     const std::stop_token &stop = {});

} // namespace wg::cells
