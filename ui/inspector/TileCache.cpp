#include "ui/inspector/TileCache.h"

namespace wg::ui {

TileCache::TileCache(std::function<void()> repaint) : m_repaint(std::move(repaint))
{
    m_rendering.onFailure = [this](const QString &problem) {
        m_problem = problem;
        m_repaint();
    };
}

void TileCache::clear()
{
    m_rendering.cancel();
    m_entries.clear();
    m_standIns.clear();
    m_problem.clear();
}

std::vector<const TileCache::Entry *> TileCache::cover(const std::shared_ptr<const cells::Overview> &overview,
                                                       const cells::Shading &shading, int level,
                                                       const cells::Rect &texels)
{
    constexpr uint64_t side = cells::Tile::side;
    const uint64_t left = texels.x / side;
    const uint64_t right = (texels.x + texels.width - 1) / side;
    const uint64_t top = texels.y / side;
    const uint64_t bottom = (texels.y + texels.height - 1) / side;

    std::vector<cells::Tile> missing;
    for (uint64_t row = top; row <= bottom; ++row) {
        for (uint64_t column = left; column <= right; ++column) {
            if (!m_entries.contains({level, column, row}))
                missing.push_back({column, row});
        }
    }
    const bool isRemote = overview->plane().remote();
    m_hasGaps = isRemote && !missing.empty();
    if (!missing.empty() && !isRemote) {
        cells::render(missing, *overview, level, shading);
        store(level, std::move(missing));
    } else if (m_hasGaps && !m_rendering.isRunning() && m_problem.isEmpty()) {
        m_rendering.start(
            [overview, shading, level, missing](const std::stop_token &stop) {
                std::vector<cells::Tile> tiles = missing;
                cells::render(tiles, *overview, level, shading, stop);
                return tiles;
            },
            [this, level](const std::vector<cells::Tile> &tiles) {
                store(level, tiles);
                m_repaint();
            });
    }

    const auto isInView = [&](const Entry &entry) {
        return entry.level == level && entry.tile.column >= left && entry.tile.column <= right &&
               entry.tile.row >= top && entry.tile.row <= bottom;
    };
    const size_t spareTiles = isRemote ? 512 : 128;
    if (m_entries.size() > (right - left + 1) * (bottom - top + 1) + spareTiles)
        std::erase_if(m_entries, [&](const auto &entry) { return !isInView(entry.second); });

    std::vector<const Entry *> result;
    m_standIns.clear();
    for (const auto &[key, entry] : m_entries) {
        if (isInView(entry))
            result.push_back(&entry);
        else if (m_hasGaps && entry.level != level)
            m_standIns.insert(m_standIns.begin(), &entry);
    }
    return result;
}

bool TileCache::hasNumbers(const cells::Plane &plane, const cells::Rect &rect)
{
    const bool isAtHand = plane.isAtHand(rect);
    if (!isAtHand && !m_fetching.isRunning()) {
        m_fetching.start(
            [plane, rect](const std::stop_token &stop) {
                plane.fetch(rect, stop);
                return true;
            },
            [this](bool) { m_repaint(); });
    }
    return isAtHand;
}

void TileCache::store(int level, std::vector<cells::Tile> tiles)
{
    for (cells::Tile &tile : tiles) {
        Entry &entry = m_entries[{level, tile.column, tile.row}];
        const std::vector<uint32_t> pixels = std::exchange(tile.pixels, {});
        entry.level = level;
        entry.image = QImage(reinterpret_cast<const uchar *>(pixels.data()), int(tile.width), int(tile.height),
                             QImage::Format_ARGB32)
                          .convertToFormat(QImage::Format_ARGB32_Premultiplied);
        entry.tile = std::move(tile);
    }
}

} // namespace wg::ui
