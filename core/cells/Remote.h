#pragma once

#include "core/base/RemoteBytes.h"
#include "core/cells/Envelope.h"
#include "core/cells/Errors.h"
#include "core/cells/Measures.h"
#include "core/cells/Tile.h"

#include <variant>

namespace wg::cells {

// Whatever reads much of a plane is worked out where the plane's values are. If that is another machine, the function
// sends one of these queries there, and throws Error if it gets no answer. `accepts` holds an answer to the sizes and
// places that the plane allows.

struct OverviewQuery {
    struct Answer {
        Range range;
        MarkCounts counts;
    };

    static bool accepts(const Answer &answer, const Plane &plane);
};

struct TilesQuery {
    using Answer = std::vector<Tile>;
    std::vector<Tile> tiles; ///< With only their columns and rows.
    int level = 0;
    Shading shading;

    bool accepts(const Answer &answer, const Plane &plane) const;
};

struct EnvelopeQuery {
    using Answer = Range;

    static bool accepts(const Answer &answer, const Plane &plane);
};

struct ExtentsQuery {
    using Answer = std::vector<Extent>;
    uint64_t first = 0;
    uint64_t count = 0;
    uint64_t buckets = 0;

    bool accepts(const Answer &answer, const Plane &plane) const;
};

struct SummaryQuery {
    using Answer = Summary;
    Rect rect;

    bool accepts(const Answer &answer, const Plane &plane) const;
};

struct HistogramQuery {
    using Answer = Histogram;
    Range range;

    static bool accepts(const Answer &answer, const Plane &plane);
};

struct NextMark {
    uint8_t mask = 0;
    uint64_t from = 0;
    Direction direction = Direction::Forward;
};

struct NearestMark {
    uint8_t mask = 0;
    Rect rect;
};

struct NearestValue {
    uint8_t mask = 0;
    uint64_t first = 0;
    uint64_t count = 0;
    double value = 0;
};

struct SearchQuery {
    using Answer = std::optional<uint64_t>;
    std::variant<NextMark, NearestMark, NearestValue> wanted;

    static bool accepts(const Answer &answer, const Plane &plane);
};

struct ErrorsQuery {
    using Answer = std::vector<ErrorPoint>;
    uint64_t first = 0;
    uint64_t count = 0;
    uint64_t buckets = 0;

    bool accepts(const Answer &answer, const Plane &plane) const;
};

struct ScatterQuery {
    using Answer = Scatter;
    uint32_t side = 0;

    bool accepts(const Answer &answer, const Plane &plane) const;
};

struct UlpQuery {
    using Answer = UlpHistogram;

    static bool accepts(const Answer &answer, const Plane &plane);
};

template <class... Kinds>
struct QueryKinds {
    using Query = std::variant<Kinds...>;
    using Answer = std::variant<typename Kinds::Answer...>;
};
using AllQueries = QueryKinds<OverviewQuery, TilesQuery, EnvelopeQuery, ExtentsQuery, SummaryQuery, HistogramQuery,
                              SearchQuery, ErrorsQuery, ScatterQuery, UlpQuery>;
using Query = AllQueries::Query;
using Answer = AllQueries::Answer;

/// Whether the answer is of the query's kind, and one that it accepts.
bool isAnswerTo(const Answer &answer, const Query &query, const Plane &plane);

/// Values on another machine. Any thread may call it. fetch() and ask() wait for the answer, so the window's thread
/// never calls them; they throw Error if they are stopped or the link closes.
class RemoteValues : public RemoteBytes
{
public:
    /// Null for values that are on this machine, or null themselves.
    static RemoteValues *of(const run::Values &values);

    /// The same for all values that came over one link.
    virtual const void *machine() const = 0;
    /// Brings these parts of all these values here, in one round trip. They are on this one's machine.
    virtual void fetch(const std::vector<run::Values> &values, const std::vector<ByteRange> &ranges,
                       const std::stop_token &stop) = 0;
    /// The answer is one for which isAnswerTo() holds.
    virtual Answer ask(const Plane &plane, const Query &query, const std::stop_token &stop) = 0;
};

template <class Kind>
typename Kind::Answer askRemote(const Plane &plane, Kind query, const std::stop_token &stop)
{
    return std::get<typename Kind::Answer>(plane.remote()->ask(plane, std::move(query), stop));
}

/// Whether all that the subject holds in this element is on this machine.
bool hasElement(const Subject &subject, uint64_t element);
/// Brings all that the subject holds in these elements here, if it is remote. Throws as RemoteValues does.
void fetchElements(const Subject &subject, const std::vector<uint64_t> &elements, const std::stop_token &stop = {});

} // namespace wg::cells
