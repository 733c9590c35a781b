#pragma once

#include "core/cells/Tile.h"
#include "ui/common/Job.h"

#include <QImage>

#include <map>

namespace wg::ui {

/// The tiles that were drawn last, so that scrolling renders only what comes into view. Those of a remote plane come
/// later, one batch at a time, so that a slow link carries only what is still in view.
class TileCache
{
public:
    struct Entry {
        int level = 0;
        cells::Tile tile; ///< Without its pixels.
        QImage image;
    };

    /// `repaint` is called when something has come from another machine, or cannot.
    explicit TileCache(std::function<void()> repaint);

    void clear();
    /// Those that are at hand of the tiles that cover these texels. They last until the next call. The overview and
    /// the shading are the same as in every call since clear().
    std::vector<const Entry *> cover(const std::shared_ptr<const cells::Overview> &overview,
                                     const cells::Shading &shading, int level, const cells::Rect &texels);
    /// If the last cover has gaps, the tiles of other levels, to be drawn under it in this order.
    const std::vector<const Entry *> &standIns() const { return m_standIns; }
    /// Whether the cells are at hand. If not, they are fetched.
    bool hasNumbers(const cells::Plane &plane, const cells::Rect &rect);
    /// Why the last cover has gaps that will stay; empty if it has none.
    QString problem() const { return m_hasGaps ? m_problem : QString(); }

private:
    void store(int level, std::vector<cells::Tile> tiles);

    std::function<void()> m_repaint;
    std::map<std::tuple<int, uint64_t, uint64_t>, Entry> m_entries;
    std::vector<const Entry *> m_standIns;
    Job m_rendering;
    Job m_fetching;
    QString m_problem;
    bool m_hasGaps = false;
};

} // namespace wg::ui
