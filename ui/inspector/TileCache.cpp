#include "ui/inspector/TileCache.h"

namespace wg::ui {

std::vector<const TileCache::Entry *> TileCache::cover(const cells::Overview &overview, const cells::Shading &shading,
                                                       int level, const cells::Rect &texels)
{
    constexpr uint64_t side = cells::Tile::side;
    const uint64_t left = texels.x / side;
    const uint64_t right = (texels.x + texels.width - 1) / side;
    const uint64_t top = texels.y / side;
    const uint64_t bottom = (texels.y + texels.height - 1) / side;

    constexpr size_t spareTiles = 128;
    if (m_entries.size() > (right - left + 1) * (bottom - top + 1) + spareTiles) {
        std::erase_if(m_entries, [&](const auto &entry) {
            const auto [itsLevel, column, row] = entry.first;
            return itsLevel != level || column < left || column > right || row < top || row > bottom;
        });
    }

    std::vector<const Entry *> result;
    std::vector<cells::Tile> missing;
    for (uint64_t row = top; row <= bottom; ++row) {
        for (uint64_t column = left; column <= right; ++column) {
            const auto [entry, isNew] = m_entries.try_emplace({level, column, row});
            result.push_back(&entry->second);
            if (isNew)
                missing.push_back({column, row});
        }
    }
    cells::render(missing, overview, level, shading);
    for (cells::Tile &tile : missing) {
        Entry &entry = m_entries[{level, tile.column, tile.row}];
        const std::vector<uint32_t> pixels = std::exchange(tile.pixels, {});
        entry.image = QImage(reinterpret_cast<const uchar *>(pixels.data()), int(tile.width), int(tile.height),
                             QImage::Format_ARGB32)
                          .convertToFormat(QImage::Format_ARGB32_Premultiplied);
        entry.tile = std::move(tile);
    }
    return result;
}

} // namespace wg::ui
