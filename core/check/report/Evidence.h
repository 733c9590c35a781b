#pragma once

#include "core/check/kernel/Role.h"

#include <compare>
#include <cstddef>
#include <map>
#include <vector>

namespace wg::check {

/// In the order in which findings are listed, which puts likely causes before their consequences.
enum class Cause : uint8_t {
    SplitBarrier,   ///< Threads wait at different barriers.
    SkippedBarrier, ///< Some went around it.
    LaneNotInMask,
    SkippedCollective, ///< Lanes that a mask names went around the instruction.
    StuckCollective,
    AbsentLane, ///< A shuffle's value from a lane that took no part is used.
    Wild,
    Freed,
    OutOfBounds,
    ReadOnly,
    Misaligned,
    Race,
    UnsetMemory,
    UnsetVariable,
};

/// How an uninitialised value came to matter.
enum class Use : uint8_t { Store, Branch, Address, Update, Print, Argument };

/// What makes two occurrences the same mistake. A site is the index of an op in the user's own code.
struct Case {
    Cause cause = Cause::Race;
    uint32_t site = 0;
    uint32_t otherSite = 0;
    uint64_t array = 0; ///< Its address, or `heap`. For a variable in a register, the index of its Undefine op.

    static constexpr uint64_t heap = 1;

    auto operator<=>(const Case &) const = default;
};

struct Thread {
    uint64_t block = 0;
    unsigned lane = 0;
};

/// One occurrence.
struct Example {
    Thread thread;
    Thread other;
    Role role = Role::Read;
    Role otherRole = Role::Read;
    Use use = Use::Store;
    uint32_t bytes = 0;
    uint32_t mask = 0;
    int64_t offset = 0;
    uint64_t arrayBytes = 0;
};

/// All occurrences of a case.
struct Evidence {
    /// What is true of at least one.
    enum Trait : uint8_t {
        AcrossWarps = 1,
        AcrossBlocks = 2,
        SameStore = 4,       ///< Two threads store in one cell from one line.
        OffThreadIndex = 8,  ///< The index is not the thread's own in the grid.
        AfterTicket = 16,    ///< The later thread of a race has tested a lock or a flag.
        AfterGroupSync = 32, ///< It has been in a sync that left the earlier thread out.
    };
    static constexpr size_t maxOffsets = 256;

    Example example;
    uint64_t rank = 0; ///< The example of the lowest rank is kept.
    uint64_t count = 0;
    uint64_t threads = 0;
    uint8_t traits = 0;
    int64_t lowest = INT64_MAX;
    int64_t highest = INT64_MIN;
    std::vector<int64_t> offsets; ///< Some of them.

    void addOffset(int64_t offset);
    /// The result does not depend on the order of merging.
    void merge(const Evidence &other);
};

using Dossier = std::map<Case, Evidence>;

} // namespace wg::check
