#pragma once

#include "core/cells/Plane.h"
#include "core/cells/Range.h"

#include <array>
#include <bit>
#include <stop_token>

namespace wg::cells {

/// How many cells bear each mark.
struct MarkCounts {
    std::array<uint64_t, markKinds> counts{};
    std::array<uint64_t, markKinds> drawn{}; ///< Each cell counts once here, under its highest mark.

    uint64_t of(Mark mark) const { return counts[std::countr_zero(uint8_t(mark))]; }
    /// The mask of those that occur.
    uint8_t present() const;
    void add(std::span<const uint8_t> marks);
    void add(const MarkCounts &other);
};

/// A texel stands for 2^x by 2^y cells.
struct Shift {
    int x = 0;
    int y = 0;
};

/// A plane at every power-of-two reduction. A texel has all the marks of its cells, and the value that is farthest
/// from the usual, so no reduction hides a wrong cell or an outlier. It keeps under a byte for each cell, never
/// changes, and any thread may read it.
class Overview
{
public:
    /// Reads the whole plane, on all cores. If it is stopped, the result is of no use.
    explicit Overview(Plane plane, const std::stop_token &stop = {});

    /// A side is never reduced to fewer texels than this, so that a thin plane stays visible.
    static constexpr uint64_t thinnest = 64;

    const Plane &plane() const { return m_plane; }
    Range range() const { return m_range; }
    const MarkCounts &counts() const { return m_counts; }

    Shift shift(int level) const;
    /// The whole plane, in texels of this level.
    Rect extent(int level) const;
    /// Replaces `to` with texels inside the level's extent. The plane is not remote.
    void read(Samples &to, int level, const Rect &texels) const;

private:
    struct Totals;

    void condense(double *values, uint8_t *marks, uint64_t stride, Shift shift, const Rect &texels, Samples &scratch,
                  Totals *totals) const;
    Samples halve(const Samples &finer, int finerLevel, const std::stop_token &stop) const;

    Plane m_plane;
    Range m_range;
    MarkCounts m_counts;
    double m_usual = 0;
    Shift m_widestShift;
    int m_firstLevel = 0; ///< Finer levels are condensed from the cells when they are read.
    std::vector<Samples> m_levels;
};

} // namespace wg::cells
