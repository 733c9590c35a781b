#pragma once

#include "core/base/Finding.h"

#include <variant>

/// Questions about a run, which are answered by running its debug build again on the CPU device.
namespace wg::replay {

/// An element of a buffer, or of a block's shared array. A buffer goes by the name that it has after the last swap.
struct Cell {
    std::string array;
    int64_t element = 0;
    bool isShared = false;

    bool operator==(const Cell &) const = default;
};

struct Place {
    std::string file; ///< Empty for the lab itself.
    int line = 0;

    bool operator==(const Place &) const = default;
};

struct Thread {
    int launch = 0; ///< From 0, in the order run.
    ThreadId id;

    bool operator==(const Thread &) const = default;
};

/// A point in a thread's life.
struct Moment {
    enum class Event : uint8_t {
        Start,
        Arrival, ///< At `line`, after `occurrence` earlier ones; or else the first there.
        Read,    ///< Of `cell`, after `occurrence` earlier ones by this thread.
        Write,   ///< Likewise.
        Finding, ///< The access at `line` that fits `cell` best, or else the first arrival there.
        End,     ///< The last arrival at `line`, or else the last step.
    };

    Thread thread;
    Event event = Event::Start;
    int line = 0;
    std::optional<Cell> cell;
    uint64_t occurrence = 0;
    std::optional<ThreadId> rival; ///< The other thread of a race, whose access is at `rivalLine`.
    int rivalLine = 0;
};

/// Every write to a cell.
struct HistoryQuery {
    Cell cell;
    /// If not empty it names the cell, as in "C[3][5]", "C[n - 1]" or "particles[7].mass".
    std::string expression;
    /// A read of the cell, whose place among the writes is wanted. A shared cell needs it, to choose the block.
    std::optional<Moment> reading;
    uint64_t limit = 10'000; ///< Of more writes than this, the latest are listed.
};

/// The reads that led to a write.
struct SourcesQuery {
    Moment write;
};

/// All that some threads read and write.
struct FootprintQuery {
    enum class Extent : uint8_t { Thread, Warp, Block };

    Thread thread;
    Extent extent = Extent::Thread;
};

struct Breakpoint {
    Place place;
    std::string condition; ///< A C expression of variables, `threadIdx` and `blockIdx`; or empty.

    bool operator==(const Breakpoint &) const = default;
};

/// Starts stepping a thread.
struct OpenQuery {
    Moment moment;
};

/// Starts stepping the first thread that meets a breakpoint.
struct SearchQuery {
    std::vector<Breakpoint> breakpoints;
    std::optional<int> launch; ///< The only one to look in.
};

enum class Motion : uint8_t { Stay, Into, Over, Out, ToBarrier, Continue };

struct MoveQuery {
    Thread thread;
    uint64_t from = 0;
    Motion motion = Motion::Stay;
    bool isBackward = false;
    std::vector<Breakpoint> breakpoints;
};

/// A thread's arrivals at lines, a page at a time.
struct StepsQuery {
    Thread thread;
    uint64_t from = 0; ///< 0, and then each Steps::next.
};

/// Starts stepping another thread of the block, as near as it comes to where this one is.
struct SwitchQuery {
    Thread thread;
    uint64_t step = 0;
    Dim3 other;
};

/// The counts of the whole run, or of one launch.
struct ProfileQuery {
    std::optional<int> launch;
};

using Query = std::variant<HistoryQuery, SourcesQuery, FootprintQuery, OpenQuery, SearchQuery, MoveQuery, StepsQuery,
                           SwitchQuery, ProfileQuery>;

/// Where a finding happened, and for a race where its other access did. Empty if it names no thread.
std::vector<Moment> momentsOf(const Finding &finding);

} // namespace wg::replay
