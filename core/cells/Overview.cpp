#include "core/cells/Overview.h"

#include "core/cells/Remote.h"
#include "core/cells/Scan.h"

#include <mutex>

namespace wg::cells {
namespace {

/// The median of a sample.
double usualValue(const Plane &plane)
{
    constexpr uint64_t sampleSize = 251;
    std::vector<double> sample;
    Samples cell;
    for (uint64_t i = 0; i < sampleSize; ++i) {
        plane.read(cell, plane.size() * i / sampleSize, 1);
        if (!std::isnan(cell.values[0]))
            sample.push_back(cell.values[0]);
    }
    const auto middle = sample.begin() + std::ssize(sample) / 2;
    std::ranges::nth_element(sample, middle);
    return sample.empty() ? 0 : *middle;
}

/// An empty range gives NaN.
double farthestFrom(double usual, const Range &range)
{
    const double value = range.high - usual >= usual - range.low ? range.high : range.low;
    return value + value * 0;
}

uint64_t reduced(uint64_t count, int shift)
{
    return (count + (uint64_t{1} << shift) - 1) >> shift;
}

} // namespace

uint8_t MarkCounts::present() const
{
    uint8_t mask = 0;
    for (int kind = 0; kind < markKinds; ++kind)
        mask |= counts[kind] > 0 ? 1 << kind : 0;
    return mask;
}

void MarkCounts::add(std::span<const uint8_t> marks)
{
    uint8_t any = 0;
    for (const uint8_t mark : marks)
        any |= mark;
    for (int kind = 0; kind < markKinds; ++kind) {
        if (!(any >> kind & 1))
            continue;
        const auto countWhere = [&](uint8_t mask) {
            uint32_t count = 0;
            for (const uint8_t mark : marks)
                count += (mark & mask) == 1 << kind;
            return count;
        };
        const uint32_t count = countWhere(1 << kind);
        counts[kind] += count;
        drawn[kind] += any >> kind == 1 ? count : countWhere(allMarks << kind);
    }
}

void MarkCounts::add(const MarkCounts &other)
{
    for (int kind = 0; kind < markKinds; ++kind) {
        counts[kind] += other.counts[kind];
        drawn[kind] += other.drawn[kind];
    }
}

struct Overview::Totals {
    Range range;
    MarkCounts counts;
};

Overview::Overview(Plane plane, const std::stop_token &stop) : m_plane(std::move(plane))
{
    const auto widest = [](uint64_t side) { return std::max(0, int(std::bit_width(side / thinnest)) - 1); };
    m_widestShift = {widest(m_plane.columns()), widest(m_plane.rows())};
    if (m_plane.remote()) {
        const OverviewQuery::Answer answer = askRemote(m_plane, OverviewQuery{}, stop);
        m_range = answer.range;
        m_counts = answer.counts;
        return;
    }

    m_usual = m_plane.isDifference() ? 0 : usualValue(m_plane);
    const int lastLevel = std::max(m_widestShift.x, m_widestShift.y);
    while (m_firstLevel < lastLevel && shift(m_firstLevel).x + shift(m_firstLevel).y < 4)
        ++m_firstLevel;

    const Rect all = extent(m_firstLevel);
    const Shift first = shift(m_firstLevel);
    Samples &level = m_levels.emplace_back();
    level.resize(all.area());
    const uint64_t pieceTexels = (pieceCells * 16) >> (first.x + first.y);
    const uint64_t width = std::clamp<uint64_t>(all.width, 1, pieceTexels);
    const uint64_t height = pieceTexels / width;
    const uint64_t across = (all.width + width - 1) / width;
    std::mutex mutex;
    forEachPiece(across * ((all.height + height - 1) / height), stop, [&](uint64_t piece, Samples &scratch) {
        const uint64_t x = piece % across * width;
        const uint64_t y = piece / across * height;
        Totals totals;
        condense(&level.values[y * all.width + x], &level.marks[y * all.width + x], all.width, first,
                 {x, y, std::min(width, all.width - x), std::min(height, all.height - y)}, scratch, &totals);
        const std::lock_guard lock(mutex);
        m_range.add(totals.range);
        m_counts.add(totals.counts);
    });
    for (int finer = m_firstLevel; finer < lastLevel; ++finer)
        m_levels.push_back(halve(m_levels.back(), finer, stop));
}

Shift Overview::shift(int level) const
{
    return {std::min(level, m_widestShift.x), std::min(level, m_widestShift.y)};
}

Rect Overview::extent(int level) const
{
    return {0, 0, reduced(m_plane.columns(), shift(level).x), reduced(m_plane.rows(), shift(level).y)};
}

void Overview::read(Samples &to, int level, const Rect &texels) const
{
    if (level == 0)
        return m_plane.read(to, texels);
    to.resize(texels.area());
    if (level < m_firstLevel) {
        Samples scratch;
        return condense(to.values.data(), to.marks.data(), texels.width, shift(level), texels, scratch, nullptr);
    }
    const Samples &from = m_levels[std::min<size_t>(level - m_firstLevel, m_levels.size() - 1)];
    for (uint64_t row = 0; row < texels.height; ++row) {
        const uint64_t start = (texels.y + row) * extent(level).width + texels.x;
        std::copy_n(&from.values[start], texels.width, &to.values[row * texels.width]);
        std::copy_n(&from.marks[start], texels.width, &to.marks[row * texels.width]);
    }
}

void Overview::condense(double *values, uint8_t *marks, uint64_t stride, Shift shift, const Rect &texels,
                        Samples &scratch, Totals *totals) const
{
    const uint64_t blockWidth = std::min(texels.width, pieceCells >> (shift.x + shift.y));
    const uint64_t blockHeight = (pieceCells >> (shift.x + shift.y)) / blockWidth;
    std::vector<double> lows(blockWidth << shift.x);
    std::vector<double> highs(lows.size());
    std::vector<uint8_t> columnMarks(lows.size());
    const double usual = m_usual;

    for (uint64_t top = 0; top < texels.height; top += blockHeight) {
        for (uint64_t left = 0; left < texels.width; left += blockWidth) {
            Rect block{(texels.x + left) << shift.x, (texels.y + top) << shift.y};
            block.width = std::min(std::min(blockWidth, texels.width - left) << shift.x, m_plane.columns() - block.x);
            block.height = std::min(std::min(blockHeight, texels.height - top) << shift.y, m_plane.rows() - block.y);
            m_plane.read(scratch, block);
            if (totals)
                totals->counts.add(scratch.marks);

            // Rows are folded first, which vectorises, and leaves a fraction of the work for the columns.
            const uint64_t width = block.width;
            for (uint64_t band = 0; band < reduced(block.height, shift.y); ++band) {
                double *__restrict low = lows.data();
                double *__restrict high = highs.data();
                uint8_t *__restrict marked = columnMarks.data();
                std::fill_n(low, lows.size(), Range().low);
                std::fill_n(high, lows.size(), Range().high);
                std::fill_n(marked, lows.size(), 0);
                for (uint64_t row = band << shift.y; row < std::min((band + 1) << shift.y, block.height); ++row) {
                    const double *rowValues = &scratch.values[row * width];
                    const uint8_t *rowMarks = &scratch.marks[row * width];
                    for (uint64_t x = 0; x < width; ++x) {
                        low[x] = rowValues[x] < low[x] ? rowValues[x] : low[x];
                        high[x] = rowValues[x] > high[x] ? rowValues[x] : high[x];
                    }
                    for (uint64_t x = 0; x < width; ++x)
                        marked[x] |= rowMarks[x];
                }
                Range bandRange;
                const uint64_t out = (top + band) * stride + left;
                for (uint64_t texel = 0; texel < reduced(width, shift.x); ++texel) {
                    Range range;
                    uint8_t mask = 0;
                    for (uint64_t x = texel << shift.x; x < (texel + 1) << shift.x; ++x) {
                        range.add(Range{low[x], high[x]});
                        mask |= marked[x];
                    }
                    values[out + texel] = farthestFrom(usual, range);
                    marks[out + texel] = mask;
                    bandRange.add(range);
                }
                if (totals)
                    totals->range.add(bandRange);
            }
        }
    }
}

Samples Overview::halve(const Samples &finer, int finerLevel, const std::stop_token &stop) const
{
    const Rect from = extent(finerLevel);
    const Rect to = extent(finerLevel + 1);
    const int stepX = shift(finerLevel + 1).x - shift(finerLevel).x;
    const int stepY = shift(finerLevel + 1).y - shift(finerLevel).y;
    Samples result;
    result.resize(to.area());
    forEachPiece(to.height, stop, [&](uint64_t y, Samples &) {
        const uint64_t upper = (y << stepY) * from.width;
        const uint64_t lower = std::min((y << stepY) + stepY, from.height - 1) * from.width;
        for (uint64_t x = 0; x < to.width; ++x) {
            const uint64_t left = x << stepX;
            const uint64_t right = std::min(left + stepX, from.width - 1);
            Range range;
            uint8_t mask = 0;
            for (const uint64_t at : {upper + left, upper + right, lower + left, lower + right}) {
                range.add(finer.values[at]);
                mask |= finer.marks[at];
            }
            result.values[y * to.width + x] = farthestFrom(m_usual, range);
            result.marks[y * to.width + x] = mask;
        }
    });
    return result;
}

} // namespace wg::cells
