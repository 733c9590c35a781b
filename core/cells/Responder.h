#pragma once

#include "core/cells/Remote.h"

#include <mutex>

namespace wg::cells {

/// Answers another machine's queries about one plane, and keeps what took long to work out. Any thread may call it.
class Responder
{
public:
    explicit Responder(Plane plane) : m_plane(std::move(plane)) {}

    const Plane &plane() const { return m_plane; }
    /// If it is stopped, the answer is of no use.
    Answer answer(const Query &query, const std::stop_token &stop);

private:
    template <class Reduction>
    std::shared_ptr<const Reduction> reduction(std::shared_ptr<const Reduction> &kept, const std::stop_token &stop);

    Answer answerTo(const OverviewQuery &query, const std::stop_token &stop);
    Answer answerTo(const TilesQuery &query, const std::stop_token &stop);
    Answer answerTo(const EnvelopeQuery &query, const std::stop_token &stop);
    Answer answerTo(const ExtentsQuery &query, const std::stop_token &stop);
    Answer answerTo(const SummaryQuery &query, const std::stop_token &stop) const;
    Answer answerTo(const HistogramQuery &query, const std::stop_token &stop) const;
    Answer answerTo(const SearchQuery &query, const std::stop_token &stop) const;
    Answer answerTo(const ErrorsQuery &query, const std::stop_token &stop) const;
    Answer answerTo(const ScatterQuery &query, const std::stop_token &stop) const;
    Answer answerTo(const UlpQuery &query, const std::stop_token &stop) const;

    Plane m_plane;
    std::mutex m_reducing;
    std::shared_ptr<const Overview> m_overview;
    std::shared_ptr<const Envelope> m_envelope;
};

} // namespace wg::cells
