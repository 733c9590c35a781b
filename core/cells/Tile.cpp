#include "core/cells/Tile.h"

#include "core/cells/Remote.h"
#include "core/cells/Scan.h"

namespace wg::cells {
namespace {

/// NaN gives 0.
uint32_t toByte(double fraction)
{
    return fraction > 0 ? uint32_t(std::min(fraction * 256, 255.0)) : 0;
}

/// An image is sampled and not condensed: the most unusual pixels of each area would not look like the picture.
void renderImage(Tile &tile, const Overview &overview, int level, const Shading &shading, Samples &scratch)
{
    const Plane &plane = overview.plane();
    const Shift shift = overview.shift(level);
    const uint64_t lanes = plane.lanes();
    const uint64_t left = (tile.column * Tile::side << shift.x) * lanes;
    const uint64_t length = (((uint64_t{tile.width} - 1) << shift.x) + 1) * lanes;
    for (uint32_t y = 0; y < tile.height; ++y) {
        const uint64_t first = ((tile.row * Tile::side + y) << shift.y) * plane.columns() + left;
        plane.read(scratch, first, length);
        for (uint32_t x = 0; x < tile.width; ++x) {
            const uint64_t at = (uint64_t{x} << shift.x) * lanes;
            const auto channel = [&](uint64_t lane) {
                const double value = scratch.values[at + lane];
                return toByte(shading.range.fraction(shading.isMagnitude ? std::abs(value) : value));
            };
            const bool hasAlpha = lanes == 4 && shading.usesAlpha && !shading.isMagnitude;
            uint32_t pixel = (hasAlpha ? channel(lanes - 1) : 255) << 24;
            pixel |=
                lanes == 1 ? channel(0) * 0x010101 : channel(0) << 16 | channel(1) << 8 | (lanes > 2 ? channel(2) : 0);
            if (std::isnan(scratch.values[at]))
                pixel = shading.color(scratch.values[at], scratch.marks[at]);
            tile.pixels[y * tile.width + x] = pixel;
        }
    }
}

void renderTile(Tile &tile, const Overview &overview, int level, const Shading &shading, Samples &scratch)
{
    const uint64_t lanes = shading.isImage ? overview.plane().lanes() : 1;
    const Rect all = overview.extent(level);
    Rect texels{tile.column * Tile::side * lanes, tile.row * Tile::side};
    texels.width = std::min(Tile::side * lanes, all.width - texels.x);
    texels.height = std::min<uint64_t>(Tile::side, all.height - texels.y);
    tile.width = uint32_t((texels.width + lanes - 1) / lanes);
    tile.height = uint32_t(texels.height);
    tile.pixels.resize(size_t{tile.width} * tile.height);

    if (shading.isImage) {
        renderImage(tile, overview, level, shading, scratch);
        if (!overview.counts().present())
            return;
    }
    overview.read(scratch, level, texels);
    if (!shading.isImage) {
        for (size_t i = 0; i < tile.pixels.size(); ++i)
            tile.pixels[i] = shading.color(scratch.values[i], scratch.marks[i]);
    }

    uint8_t any = 0;
    for (const uint8_t mark : scratch.marks)
        any |= mark;
    if (any && lanes == 1) {
        tile.marks = scratch.marks;
    } else if (any) {
        tile.marks.assign(tile.pixels.size(), 0);
        for (uint64_t i = 0; i < texels.area(); ++i)
            tile.marks[i / texels.width * tile.width + i % texels.width / lanes] |= scratch.marks[i];
    }
}

} // namespace

Ramp makeRamp(const std::vector<uint32_t> &stops)
{
    Ramp ramp;
    for (size_t i = 0; i < ramp.size(); ++i) {
        const double along = double(i * (stops.size() - 1)) / (ramp.size() - 1);
        const size_t stop = std::min(size_t(along), stops.size() - 2);
        ramp[i] = 0xff000000;
        for (const int bit : {0, 8, 16}) {
            const Range channel{double(stops[stop] >> bit & 255), double(stops[stop + 1] >> bit & 255)};
            ramp[i] |= uint32_t(std::lround(channel.at(along - double(stop)))) << bit;
        }
    }
    return ramp;
}

uint32_t Shading::color(double value, uint8_t marks) const
{
    if (std::isnan(value))
        return marks ? markColors[std::bit_width(marks) - 1] : 0;
    const Ramp &colors = isMagnitude && marks & (Mismatch | Changed) ? unequalRamp : ramp;
    return colors[toByte(range.fraction(isMagnitude ? std::abs(value) : value))];
}

Range imageRange(const Overview &overview)
{
    const Range range = overview.range();
    if (!overview.plane().isDifference() && range.low >= 0) {
        const bool isBytes = overview.plane().buffer().layout.type.uniformScalar() == buffer::Scalar::U8;
        if (range.high <= 1 && !isBytes)
            return {0, 1};
        if (range.high <= 255 && overview.plane().holdsIntegers())
            return {0, 255};
    }
    return range;
}

std::vector<Marker> Tile::markers(uint8_t mask, const Rect &within, uint32_t spacingX, uint32_t spacingY) const
{
    std::vector<Marker> result;
    for (uint32_t top = within.y / spacingY * spacingY; top < within.y + within.height && !marks.empty();
         top += spacingY) {
        const uint32_t rows = std::min(spacingY, height - top);
        std::array<uint8_t, side> columns{};
        for (uint32_t y = top; y < top + rows; ++y) {
            for (uint32_t x = 0; x < width; ++x)
                columns[x] |= marks[y * width + x];
        }
        for (uint32_t left = within.x / spacingX * spacingX; left < within.x + within.width; left += spacingX) {
            const uint32_t count = std::min(spacingX, width - left);
            uint8_t any = 0;
            for (uint32_t x = left; x < left + count; ++x)
                any |= columns[x] & mask;
            if (!any)
                continue;
            // The search starts in the middle, so that the markers of a solid area stand inside it.
            const auto mark = Mark(std::bit_floor(any));
            uint32_t x = count / 2;
            while (!(columns[left + x] & mark))
                x = (x + 1) % count;
            uint32_t y = rows / 2;
            while (!(marks[(top + y) * width + left + x] & mark))
                y = (y + 1) % rows;
            result.push_back({left + x, top + y, mark});
        }
    }
    return result;
}

void render(std::span<Tile> tiles, const Overview &overview, int level, const Shading &shading,
            const std::stop_token &stop)
{
    if (overview.plane().remote()) {
        std::ranges::move(askRemote(overview.plane(), TilesQuery{{tiles.begin(), tiles.end()}, level, shading}, stop),
                          tiles.begin());
        return;
    }
    forEachPiece(tiles.size(), stop,
                 [&](uint64_t tile, Samples &scratch) { renderTile(tiles[tile], overview, level, shading, scratch); });
}

} // namespace wg::cells
