#pragma once

#include "core/cells/Tile.h"

#include <QImage>

#include <map>

namespace wg::ui {

/// The tiles that were drawn last, so that scrolling renders only what comes into view.
class TileCache
{
public:
    struct Entry {
        cells::Tile tile; ///< Without its pixels.
        QImage image;
    };

    void clear() { m_entries.clear(); }
    /// The tiles that cover these texels. They last until the next call. The overview and the shading are the same
    /// as in every call since clear().
    std::vector<const Entry *> cover(const cells::Overview &overview, const cells::Shading &shading, int level,
                                     const cells::Rect &texels);

private:
    std::map<std::tuple<int, uint64_t, uint64_t>, Entry> m_entries;
};

} // namespace wg::ui
