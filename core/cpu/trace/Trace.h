#pragma once

#include "core/cpu/exec/Value.h"
#include "core/cpu/memory/Region.h"
#include "core/cpu/native/Loop.h"

namespace wg::cpu {

/// A run of ops, specialised for operands that have certain patterns.
///
/// Running it has three parts. Its steps compute the scalars, and check that the patterns and the bounds come out as
/// they did when it was recorded; they change nothing else, so the trace can be dropped up to their end. Its loop
/// does all the work on lanes. Then its results are put in their slots.
struct Trace {
    /// An index into `scalars`.
    using Scalar = uint32_t;

    /// What a slot holds before the trace, or after it.
    struct Binding {
        Slot slot;
        Scalar scalar;
        const Pattern *pattern;
    };

    struct Step {
        enum class Kind : uint8_t {
            AddWords,
            AddDoubleWords,
            Compute,       ///< The op's own function of the scalars, into consecutive ones.
            RequireWithin, ///< input - low, in the width of the op's type, is at most `span`.
            Algebra,       ///< PatternAlgebra gives `pattern`, which is Value::rowMark if it needs a row.
            Compare,       ///< The same for a comparison.
            Locate,        ///< The window `low` gives a pointer for the address, and the step that it last made.
            Read,          ///< The op's type, at the pointer plus `low`.
        };

        Kind kind;
        Scalar output = 0;
        std::array<Scalar, maxComputeOperands> inputs{};
        const Op *op = nullptr;
        uint64_t low = 0;
        uint64_t span = 0;
        const Pattern *pattern = nullptr;
        std::array<const Pattern *, 3> inputPatterns{};
    };

    /// The accesses that share an address, but for their constant offsets.
    struct Window {
        const Pattern *pattern; ///< Not null.
        ptx::Space space;       ///< Of the region.
        bool writes;
        bool overreads; ///< Every lane, active or not, must be in bounds, and Shuffle::overreadBytes more.
        uint32_t bytes;
        int64_t firstOffset;
        int64_t lastOffset;
        uint64_t recordedRegion; ///< Its address. An observed trace holds only there, as it relies on which windows
                                 ///< share one.

        // Of the region that it was last in.
        const Region *region = nullptr;
        uint64_t regionAddress = 0; ///< In the form that the accesses use.
        std::byte *data = nullptr;
        uint32_t scale = 1;
        uint64_t lowestAddress = 0;
        uint64_t addressCount = 0;

        void forgetRegion()
        {
            region = nullptr;
            addressCount = 0;
        }
    };

    const Op *end = nullptr;
    bool needsWholeChunks = false;
    std::vector<Binding> inputs;
    std::vector<Step> steps;
    std::vector<Window> windows;
    std::vector<Binding> outputs;
    std::unique_ptr<native::Loop> loop; ///< Null if there is nothing to do on lanes.
    std::vector<uint64_t> ownScalars;   ///< Unless the loop has them.
    uint64_t *scalars = nullptr;
};

} // namespace wg::cpu
