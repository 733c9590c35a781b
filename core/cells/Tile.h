#pragma once

#include "core/cells/Overview.h"

namespace wg::cells {

/// 256 colours, as 0xAARRGGBB.
using Ramp = std::array<uint32_t, 256>;

/// Passes through these colours at even steps.
Ramp makeRamp(const std::vector<uint32_t> &stops);

/// How cells become colours.
struct Shading {
    Range range;
    Ramp ramp{};
    Ramp unequalRamp{}; ///< In a difference, for the cells that mismatch or changed.
    std::array<uint32_t, markKinds> markColors{};
    bool isMagnitude = false; ///< The sign is dropped, as for a difference.
    bool isImage = false;     ///< An item is a pixel: its lanes are grey, RG, RGB or RGBA.
    bool usesAlpha = true;

    uint32_t color(double value, uint8_t marks) const;
    bool operator==(const Shading &) const = default;
};

/// The range that runs from black to white in an image of this plane.
Range imageRange(const Overview &overview);

/// Where a marker belongs, in a tile's texels.
struct Marker {
    uint32_t x;
    uint32_t y;
    Mark mark;
};

/// A square piece of the picture of one level. Those at the right and lower edges are smaller.
struct Tile {
    static constexpr uint32_t side = 128;

    uint64_t column = 0;
    uint64_t row = 0;
    uint32_t width = 0;
    uint32_t height = 0;
    std::vector<uint32_t> pixels; ///< Not premultiplied.
    std::vector<uint8_t> marks;   ///< Empty if there are none.

    /// For each square of `spacingX` by `spacingY` texels that touches `within` and has one of these marks: the
    /// highest, at a texel that bears it.
    std::vector<Marker> markers(uint8_t mask, const Rect &within, uint32_t spacingX, uint32_t spacingY) const;
};

/// Fills in the tiles, whose column and row are set, on all cores.
void render(std::span<Tile> tiles, const Overview &overview, int level, const Shading &shading,
            const std::stop_token &stop = {});

} // namespace wg::cells
