#include "core/cells/Responder.h"

namespace wg::cells {

Answer Responder::answer(const Query &query, const std::stop_token &stop)
{
    return std::visit([&](const auto &kind) { return answerTo(kind, stop); }, query);
}

template <class Reduction>
std::shared_ptr<const Reduction> Responder::reduction(std::shared_ptr<const Reduction> &kept,
                                                      const std::stop_token &stop)
{
    const std::lock_guard lock(m_reducing);
    auto result = kept ? kept : std::make_shared<const Reduction>(m_plane, stop);
    if (!stop.stop_requested())
        kept = result;
    return result;
}

Answer Responder::answerTo(const OverviewQuery & /*query*/, const std::stop_token &stop)
{
    const auto overview = reduction(m_overview, stop);
    return OverviewQuery::Answer{overview->range(), overview->counts()};
}

Answer Responder::answerTo(const TilesQuery &query, const std::stop_token &stop)
{
    std::vector<Tile> tiles = query.tiles;
    render(tiles, *reduction(m_overview, stop), query.level, query.shading, stop);
    return tiles;
}

Answer Responder::answerTo(const EnvelopeQuery & /*query*/, const std::stop_token &stop)
{
    return reduction(m_envelope, stop)->range();
}

Answer Responder::answerTo(const ExtentsQuery &query, const std::stop_token &stop)
{
    return reduction(m_envelope, stop)->reduce(query.first, query.count, query.buckets);
}

Answer Responder::answerTo(const SummaryQuery &query, const std::stop_token &stop) const
{
    return summarize(m_plane, query.rect, stop);
}

Answer Responder::answerTo(const HistogramQuery &query, const std::stop_token &stop) const
{
    return histogram(m_plane, query.range, stop);
}

Answer Responder::answerTo(const SearchQuery &query, const std::stop_token &stop) const
{
    if (const auto *next = std::get_if<NextMark>(&query.wanted))
        return findMark(m_plane, next->mask, next->from, next->direction, stop);
    if (const auto *nearest = std::get_if<NearestMark>(&query.wanted))
        return nearestMark(m_plane, nearest->mask, nearest->rect);
    const auto &nearest = std::get<NearestValue>(query.wanted);
    return nearestValue(m_plane, nearest.mask, nearest.first, nearest.count, nearest.value);
}

Answer Responder::answerTo(const ErrorsQuery &query, const std::stop_token &stop) const
{
    return errorsByIndex(m_plane.subject(), query.first, query.count, query.buckets, stop);
}

Answer Responder::answerTo(const ScatterQuery &query, const std::stop_token &stop) const
{
    return scatter(m_plane.subject(), query.side, stop);
}

Answer Responder::answerTo(const UlpQuery & /*query*/, const std::stop_token &stop) const
{
    return ulpHistogram(m_plane.subject(), stop);
}

} // namespace wg::cells
