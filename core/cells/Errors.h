#pragma once

#include "core/cells/Plane.h"
#include "core/cells/Range.h"

#include <stop_token>

namespace wg::cells {

// What the charts show of a subject that has a Source::Difference. Each of these reads it on all cores, and thins it
// so that no outlier is lost. If one is stopped, its result is of no use.

struct ErrorPoint {
    enum class Kind : uint8_t { Match, Mismatch, NoValue };

    uint64_t element = 0;
    double x = 0;
    double y = 0;
    Kind kind = Kind::Match; ///< NoValue is a mismatch with NaN, an infinity or a cell that was never written.
};

/// Shares `count` elements from `first` on among at most `buckets`, and gives the largest absolute error of each kind
/// in each, against its index.
std::vector<ErrorPoint> errorsByIndex(const std::shared_ptr<const Subject> &subject, uint64_t first, uint64_t count,
                                      uint64_t buckets, const std::stop_token &stop = {});

struct Scatter {
    Range range; ///< Of both axes.
    std::vector<ErrorPoint> points;
};

/// Device against host: the first match and the first mismatch in each square of a grid of `side` by `side`.
Scatter scatter(const std::shared_ptr<const Subject> &subject, uint32_t side, const std::stop_token &stop = {});

struct UlpHistogram {
    struct Bin {
        uint64_t matches = 0;
        uint64_t mismatches = 0;
        uint64_t element = 0; ///< The first mismatch in it, or else its first element.
    };

    /// Bin 0 holds the equal cells, and bin n those from 2^(n-1) to 2^n - 1 ULP apart. The last one is not empty.
    std::vector<Bin> bins;
    /// The tolerance in ULP, for a first component of the host's mean magnitude.
    uint64_t tolerance = 0;
};

UlpHistogram ulpHistogram(const std::shared_ptr<const Subject> &subject, const std::stop_token &stop = {});

} // namespace wg::cells
