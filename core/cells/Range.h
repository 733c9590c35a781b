#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace wg::cells {

/// The least and the greatest of some values. NaN leaves it as it is.
struct Range {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    bool isEmpty() const { return low > high; }
    void add(const Range &other)
    {
        low = other.low < low ? other.low : low;
        high = other.high > high ? other.high : high;
    }
    void add(double value) { add(Range{value, value}); }
    double magnitude() const { return isEmpty() ? 0 : std::max(std::abs(low), std::abs(high)); }
    /// 0 at `low` and 1 at `high`. Halving first keeps the widest range of doubles finite.
    double fraction(double value) const { return low < high ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0.5; }
    double at(double fraction) const { return low * (1 - fraction) + high * fraction; }

    bool operator==(const Range &) const = default;
};

} // namespace wg::cells
