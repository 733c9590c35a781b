#pragma once

#include <cstdint>

namespace wg {

/// The extent of a grid or a block, or a position in one.
struct Dim3 {
    uint32_t x = 1;
    uint32_t y = 1;
    uint32_t z = 1;

    uint64_t volume() const { return uint64_t{x} * y * z; }
    /// The position with this linear index inside the extent; x varies fastest.
    Dim3 at(uint64_t index) const { return {uint32_t(index % x), uint32_t(index / x % y), uint32_t(index / x / y)}; }
    uint64_t indexOf(Dim3 position) const { return (uint64_t{position.z} * y + position.y) * x + position.x; }

    bool operator==(const Dim3 &) const = default;
};

} // namespace wg
