#pragma once

#include "core/replay/engine/trace/Follower.h"
#include "core/replay/engine/trace/PageHistory.h"

#include <chrono>
#include <deque>

namespace wg::replay {

/// All that a block needs to go on from the start of a step, but for global memory.
struct Checkpoint {
    std::shared_ptr<const cpu::Snapshot> block;
    Follower follower;
};

/// The values that a variable takes. Without any, `low` is above `high`.
struct ValueRange {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();
};

/// A few milliseconds of a thread's life. Its summary stays, and lets a search pass it by without replaying it.
struct Stretch {
    uint64_t first = 0;
    uint64_t end = 0;
    unsigned lowestLevel = ~0U;
    bool hasBarrier = false;
    bool isSlow = false;                     ///< One of its steps takes long, as when it waits for another warp's loop.
    std::map<check::Place, uint32_t> visits; ///< How many of its steps are at each line.
    std::vector<ValueRange> ranges;          ///< As Code::rowScalars, for the thread's own lane.

    std::unique_ptr<Checkpoint> checkpoint; ///< Either of these may have been let go.
    std::unique_ptr<Reel> reel;
};

struct TapeLimits {
    size_t reelBytes = 32 << 20;
    size_t checkpointBytes = 96 << 20;
    std::chrono::microseconds stretchTime{3000};
    /// A thread may never end, so it is followed only this many steps further at a time.
    uint64_t stepsAtOnce = 4'000'000;
};

/// A thread's life as far as it is known, in bounded memory. It keeps the reels nearest to a focus, and checkpoints at
/// even distances, from which the other reels can be made again. The take outlives it.
class Tape
{
public:
    Tape(const Take &take, const TapeLimits &limits) : limits(limits), pages(take), m_hasCheckpoints(take.canResume())
    {}

    uint64_t stepCount() const { return stretches.empty() ? 0 : stretches.back().end; }
    /// Of the stretch that has this step.
    size_t indexOf(uint64_t step) const;
    bool hasCheckpoints() const { return m_hasCheckpoints; }
    bool wantsCheckpointAt(size_t index) const { return m_hasCheckpoints && index % m_spacing == 0; }

    /// For the last stretch, which is about to begin.
    void keep(Checkpoint checkpoint);
    /// The stretch `focus` keeps its own reel, whatever that takes.
    void keep(size_t index, std::unique_ptr<Reel> reel, size_t focus);
    /// Puts global memory back to the last checkpoint up to this stretch, and gives the stretch that has it.
    size_t rewindTo(size_t index);
    size_t bytes() const { return m_reelBytes + m_checkpointBytes + pages.bytes(); }

    const TapeLimits limits;
    std::deque<Stretch> stretches;
    PageHistory pages;

private:
    void thinOutCheckpoints();

    bool m_hasCheckpoints;
    size_t m_spacing = 1; ///< In stretches.
    size_t m_checkpointBytes = 0;
    size_t m_reelBytes = 0;
    std::set<size_t> m_withReels;
};

} // namespace wg::replay
