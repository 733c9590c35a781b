#pragma once

#include "core/replay/Query.h"

namespace wg::replay {

inline constexpr uint32_t sectorBytes = 32;
inline constexpr uint32_t bankCount = 32;
inline constexpr uint32_t bankBytes = 4;

/// A request is one warp's load or store. Atomics are counted apart.
struct Counts {
    uint64_t divergentBranches = 0;
    uint64_t globalRequests = 0;
    uint64_t globalSectors = 0;
    uint64_t idealSectors = 0; ///< The fewest that could hold the same bytes.
    uint64_t sharedRequests = 0;
    uint64_t sharedWavefronts = 0;
    uint64_t bankConflicts = 0; ///< The wavefronts beyond the fewest possible.
    uint64_t atomicRequests = 0;

    Counts &operator+=(const Counts &other);
};

/// One warp's request, as the worst example of its instruction.
struct WarpAccess {
    std::string array;
    bool isShared = false;
    bool isWrite = false;
    Thread first; ///< The warp's lane 0.
    uint32_t lanes = 0;
    uint32_t bytes = 0;             ///< For each lane.
    std::vector<int64_t> addresses; ///< By lane: from the start of the buffer, or of the block's shared memory.
    uint32_t cost = 0;              ///< Sectors or wavefronts.
    uint32_t idealCost = 0;
    std::string advice;
};

struct LineProfile {
    Place place;
    uint64_t executions = 0;  ///< By warps.
    uint64_t activeLanes = 0; ///< Summed over those.
    Counts counts;
    std::vector<WarpAccess> accesses; ///< The most wasteful first, and one for each array and direction.
};

/// The most of something that any one thread does, and the line where threads do most of it.
struct ThreadPeak {
    uint64_t count = 0;
    Thread thread;
    Place place;
};

/// Of all launches together.
struct Profile {
    std::vector<LineProfile> lines; ///< In the order of the source.
    Counts total;
    uint64_t touchedBytes = 0; ///< The sectors that each launch reads, and those that it writes, each counted once.
    uint64_t floatOperations = 0;
    uint64_t doubleOperations = 0;
    uint64_t matrixOperations = 0; ///< On tensor cores.
    ThreadPeak reads;              ///< Of global memory. These three are counted only for a budget.
    ThreadPeak writes;
    ThreadPeak atomics;
    std::string note; ///< Why the counts end early, if they do.
};

/// Two sentences, on the bytes moved and the arithmetic done.
std::string describeTraffic(const Profile &profile);

/// An `over-budget` finding if a measure, named as in a `budget` directive at `line`, is above the limit.
std::optional<Finding> checkBudget(const Profile &profile, std::string_view measure, double limit, int line);

} // namespace wg::replay
