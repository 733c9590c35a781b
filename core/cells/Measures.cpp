#include "core/cells/Measures.h"

#include "core/cells/Remote.h"
#include "core/cells/Scan.h"

#include <mutex>

namespace wg::cells {
namespace {

Summary summaryOf(const Samples &cells)
{
    Summary summary;
    for (const double value : cells.values) {
        summary.range.add(value);
        summary.count += !std::isnan(value);
        summary.sum += std::isnan(value) ? 0 : value;
    }
    const double mean = summary.mean();
    for (const double value : cells.values)
        summary.squares += std::isnan(value) ? 0 : (value - mean) * (value - mean);
    summary.marks.add(cells.marks);
    return summary;
}

/// Chan's formula, which stays exact where the values are large and close together.
void merge(Summary &into, const Summary &part)
{
    if (into.count > 0 && part.count > 0) {
        const double gap = part.mean() - into.mean();
        into.squares += gap * gap * double(into.count) * double(part.count) / double(into.count + part.count);
    }
    into.squares += part.squares;
    into.count += part.count;
    into.sum += part.sum;
    into.range.add(part.range);
    into.marks.add(part.marks);
}

std::optional<uint64_t> searchRemote(const Plane &plane, const SearchQuery &query, const std::stop_token &stop)
{
    try {
        return askRemote(plane, query, stop);
    } catch (const Error &) {
        return {};
    }
}

} // namespace

Summary summarize(const Plane &plane, const Rect &rect, const std::stop_token &stop)
{
    if (plane.remote())
        return askRemote(plane, SummaryQuery{rect}, stop);
    const uint64_t width = std::clamp<uint64_t>(rect.width, 1, pieceCells);
    const uint64_t height = pieceCells / width;
    const uint64_t across = (rect.width + width - 1) / width;
    std::vector<Summary> parts(across * ((rect.height + height - 1) / height));
    forEachPiece(parts.size(), stop, [&](uint64_t piece, Samples &cells) {
        const uint64_t x = piece % across * width;
        const uint64_t y = piece / across * height;
        plane.read(cells, {rect.x + x, rect.y + y, std::min(width, rect.width - x), std::min(height, rect.height - y)});
        parts[piece] = summaryOf(cells);
    });
    Summary result;
    for (const Summary &part : parts)
        merge(result, part);
    return result;
}

Histogram histogram(const Plane &plane, Range range, const std::stop_token &stop)
{
    if (plane.remote())
        return askRemote(plane, HistogramQuery{range}, stop);
    Histogram result{range};
    if (range.isEmpty())
        return result;
    double bins = std::clamp(std::ceil(std::sqrt(double(plane.size()))), 10.0, 100.0);
    if (plane.holdsIntegers()) {
        const double integers = range.high - range.low + 1;
        const double width = integers <= 256 ? 1 : std::ceil(integers / bins);
        bins = std::ceil(integers / width);
        result.range = {range.low - 0.5, range.low - 0.5 + bins * width};
    } else if (range.low == range.high) {
        bins = 1;
    }
    result.bins.resize(size_t(bins));

    std::mutex mutex;
    forEachPiece((plane.size() + pieceCells - 1) / pieceCells, stop, [&](uint64_t piece, Samples &cells) {
        plane.read(cells, piece * pieceCells, std::min(pieceCells, plane.size() - piece * pieceCells));
        std::vector<Histogram::Bin> counted(result.bins.size());
        const Range edges = result.range;
        for (size_t i = 0; i < cells.values.size(); ++i) {
            const double value = cells.values[i];
            if (value >= range.low && value <= range.high) {
                Histogram::Bin &bin = counted[int(std::min(edges.fraction(value) * bins, bins - 1))];
                ++bin.count;
                bin.unequal += (cells.marks[i] & (Mismatch | Changed)) != 0;
            }
        }
        const std::lock_guard lock(mutex);
        for (size_t bin = 0; bin < counted.size(); ++bin) {
            result.bins[bin].count += counted[bin].count;
            result.bins[bin].unequal += counted[bin].unequal;
        }
    });
    return result;
}

std::optional<uint64_t> findMark(const Plane &plane, uint8_t mask, uint64_t from, Direction direction,
                                 const std::stop_token &stop)
{
    if (plane.remote())
        return askRemote(plane, SearchQuery{NextMark{mask, from, direction}}, stop);
    const uint64_t size = plane.size();
    const bool isForward = direction == Direction::Forward;
    Samples cells;
    for (uint64_t done = 0; done < size && !stop.stop_requested();) {
        const uint64_t at = (isForward ? from + done : from + size - done) % size;
        const uint64_t count = std::min(pieceCells, isForward ? size - at : at + 1);
        const uint64_t first = isForward ? at : at + 1 - count;
        plane.read(cells, first, count);
        for (uint64_t step = 0; step < count; ++step) {
            const uint64_t i = isForward ? step : count - 1 - step;
            if (cells.marks[i] & mask)
                return first + i;
        }
        done += count;
    }
    return {};
}

std::optional<uint64_t> nearestMark(const Plane &plane, uint8_t mask, const Rect &rect, const std::stop_token &stop)
{
    if (plane.remote())
        return searchRemote(plane, {NearestMark{mask, rect}}, stop);
    Samples cells;
    plane.read(cells, rect);
    std::optional<uint64_t> nearest;
    double least = 0;
    for (uint64_t i = 0; i < rect.area(); ++i) {
        if (!(cells.marks[i] & mask))
            continue;
        const uint64_t x = i % rect.width;
        const uint64_t y = i / rect.width;
        const double distance = std::abs(double(2 * x + 1) / double(rect.width) - 1) +
                                std::abs(double(2 * y + 1) / double(rect.height) - 1);
        if (!nearest || distance < least) {
            nearest = (rect.y + y) * plane.columns() + rect.x + x;
            least = distance;
        }
    }
    return nearest;
}

std::optional<uint64_t> nearestValue(const Plane &plane, uint8_t mask, uint64_t first, uint64_t count, double value,
                                     const std::stop_token &stop)
{
    if (plane.remote())
        return searchRemote(plane, {NearestValue{mask, first, count, value}}, stop);
    Samples cells;
    plane.read(cells, first, count);
    std::optional<uint64_t> nearest;
    for (uint64_t i = 0; i < count; ++i) {
        if (cells.marks[i] & mask)
            return first + i;
        if (!nearest || std::isnan(cells.values[*nearest]) ||
            std::abs(cells.values[i] - value) < std::abs(cells.values[*nearest] - value))
            nearest = i;
    }
    return nearest ? std::optional(first + *nearest) : std::nullopt;
}

} // namespace wg::cells
