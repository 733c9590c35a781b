#pragma once

#include "core/buffer/View.h"

namespace wg::buffer {

/// A fill that needs neither a compiler nor a file. Each kind reaches every component.
struct Fill {
    enum class Kind : uint8_t { Poison, Constant, Iota, Rand, Randn, Randint, List };

    Kind kind = Kind::Poison;
    uint64_t seed = 0;
    int64_t low = 0;
    int64_t high = 0;           ///< Excluded.
    std::vector<Number> values; ///< A Constant's one value, or a List's components in order; the rest are zero.

    bool operator==(const Fill &) const = default;
};

/// How many bits `rand` draws: no more than the type holds, or a value could round up to 1.
constexpr int randomBits(Scalar scalar)
{
    return scalar == Scalar::F64 ? 53 : scalar == Scalar::F16 ? 11 : scalar == Scalar::BF16 ? 8 : 24;
}

/// Writes `layout.bytes()` bytes on all cores. They are the same on every machine and in every release.
void fill(const Layout &layout, std::byte *to, const Fill &fill);

} // namespace wg::buffer
