#include "core/cells/Remote.h"

#include <algorithm>

namespace wg::cells {
namespace {

constexpr size_t mostHistogramBins = 1024;
constexpr size_t mostUlpBins = 65;

bool isDrawable(const Range &range)
{
    return range == Range() || (std::isfinite(range.low) && std::isfinite(range.high) && !range.isEmpty());
}

bool areInBuffer(const std::vector<ErrorPoint> &points, const Plane &plane)
{
    return std::ranges::all_of(points, [&](const ErrorPoint &point) {
        return point.element < plane.buffer().layout.count() && !std::isnan(point.x) && !std::isnan(point.y);
    });
}

std::vector<run::Values> remoteValuesOf(const Subject &subject)
{
    const run::Buffer &buffer = subject.buffer;
    std::vector<run::Values> remote{buffer.device, buffer.host, buffer.before};
    if (subject.has(Source::Change))
        remote.push_back(subject.previous);
    std::erase_if(remote, [](const run::Values &values) { return !RemoteValues::of(values); });
    return remote;
}

} // namespace

bool OverviewQuery::accepts(const Answer &answer, const Plane &plane)
{
    return isDrawable(answer.range) && std::ranges::max(answer.counts.counts) <= plane.size();
}

bool TilesQuery::accepts(const Answer &answer, const Plane & /*plane*/) const
{
    return std::ranges::equal(answer, tiles, [](const Tile &tile, const Tile &asked) {
        return tile.column == asked.column && tile.row == asked.row && tile.width > 0 && tile.height > 0 &&
               tile.width <= Tile::side && tile.height <= Tile::side &&
               tile.pixels.size() == size_t{tile.width} * tile.height &&
               (tile.marks.empty() ||
                (tile.marks.size() == tile.pixels.size() && std::ranges::max(tile.marks) <= allMarks));
    });
}

bool EnvelopeQuery::accepts(const Answer &answer, const Plane & /*plane*/)
{
    return isDrawable(answer);
}

bool ExtentsQuery::accepts(const Answer &answer, const Plane &plane) const
{
    return answer.size() == buckets * plane.lanes() && std::ranges::all_of(answer, [](const Extent &extent) {
               return isDrawable(extent.range) && extent.marks <= allMarks;
           });
}

bool SummaryQuery::accepts(const Answer &answer, const Plane & /*plane*/) const
{
    return answer.count <= rect.area() && isDrawable(answer.range);
}

bool HistogramQuery::accepts(const Answer &answer, const Plane & /*plane*/)
{
    return isDrawable(answer.range) && answer.bins.size() <= (answer.range.isEmpty() ? 0 : mostHistogramBins);
}

bool SearchQuery::accepts(const Answer &answer, const Plane &plane)
{
    return !answer || *answer < plane.size();
}

bool ErrorsQuery::accepts(const Answer &answer, const Plane &plane) const
{
    return answer.size() <= 3 * buckets && areInBuffer(answer, plane);
}

bool ScatterQuery::accepts(const Answer &answer, const Plane &plane) const
{
    return isDrawable(answer.range) && answer.points.size() <= size_t{2} * side * side &&
           areInBuffer(answer.points, plane);
}

bool UlpQuery::accepts(const Answer &answer, const Plane & /*plane*/)
{
    return answer.bins.size() <= mostUlpBins;
}

bool isAnswerTo(const Answer &answer, const Query &query, const Plane &plane)
{
    const auto accepts = [&]<class Kind>(const Kind &kind) {
        const auto *own = std::get_if<typename Kind::Answer>(&answer);
        return own && kind.accepts(*own, plane);
    };
    return std::visit(accepts, query);
}

RemoteValues *RemoteValues::of(const run::Values &values)
{
    return values ? static_cast<RemoteValues *>(values->remote.get()) : nullptr;
}

bool hasElement(const Subject &subject, uint64_t element)
{
    return !subject.isRemote() || std::ranges::all_of(remoteValuesOf(subject), [&](const run::Values &values) {
        return subject.buffer.view(values).has(element);
    });
}

void fetchElements(const Subject &subject, const std::vector<uint64_t> &elements, const std::stop_token &stop)
{
    if (!subject.isRemote())
        return;
    const run::Buffer &buffer = subject.buffer;
    const std::vector<run::Values> remote = remoteValuesOf(subject);
    std::vector<ByteRange> ranges;
    ranges.reserve(elements.size());
    for (const uint64_t element : elements)
        ranges.push_back({element * buffer.layout.type.bytes, buffer.layout.type.bytes});
    RemoteValues::of(remote.front())->fetch(remote, ranges, stop);
}

} // namespace wg::cells
