#pragma once

#include "core/cpu/program/Op.h"
#include "core/cpu/simd/Lanes.h"

namespace wg::cpu {

/// The least and the greatest of some lanes' offsets, and every bit that is set in one.
struct Extent {
    int32_t min = 0;
    int32_t max = 0;
    uint32_t bits = 0;

    /// Whether no offset can lie between the two, as when all are multiples of the gap.
    bool hasOnlyEnds() const { return int64_t{max} - min <= (bits & -bits); }
};

/// Where the lanes of an access are in memory, by chunk.
struct Layout {
    const int32_t *offsets = nullptr;
    uint64_t runs = 0;                       ///< Chunks whose lanes lie side by side.
    uint64_t splats = 0;                     ///< Chunks whose lanes are all at one place.
    std::array<int32_t, maxChunks> starts{}; ///< For those, the offset that their first lane would have.
    /// If it is not empty, every lane by its offset: an order that is kinder to the caches, as for a transpose.
    std::vector<uint16_t> order;
};

/// The elements that each lane of an access moves, to or from as many rows.
struct Elements {
    ptx::Type type;
    unsigned count;
};

/// The loops over lanes that are not instructions, compiled for each SIMD target.
struct RowLoops {
    /// Sets the rest of `lanes` from its mask.
    void (*summarise)(Lanes &lanes);
    void (*join)(Lanes &lanes, const Lanes &others);
    /// Parts `lanes` by a predicate's row.
    void (*part)(const Lanes &lanes, const void *predicate, Lanes &whereSet, Lanes &whereClear);
    /// row = base + offsets, or base if there are none.
    void (*fill)(void *row, Width width, uint64_t base, const int32_t *offsets, isa::Chunks chunks);
    void (*copy)(void *to, const void *from, Width width, isa::Chunks chunks);
    Extent (*extent)(const int32_t *offsets, const Lanes &lanes);
    /// Whether the offsets of `lanes` all lie from `low` to `high`.
    bool (*within)(const int32_t *offsets, int64_t low, int64_t high, const Lanes &lanes);
    /// offsets = row - origin. False if one of `lanes` does not fit.
    bool (*narrow)(int32_t *offsets, const void *row, Width width, uint64_t origin, const Lanes &lanes);
    void (*joinWords)(uint64_t *row, const uint32_t *low, const uint32_t *high, isa::Chunks chunks);
    void (*splitWords)(uint32_t *low, uint32_t *high, const uint64_t *row, isa::Chunks chunks);
    /// Turns offsets into a thread's stack into offsets into the stacks of all, which interleave by words.
    void (*interleave)(int32_t *to, const int32_t *offsets, int32_t base, uint32_t rowBytes, isa::Chunks chunks);
};

struct MemoryLoops {
    /// Finds the runs and splats of `layout.offsets`, for lanes that move `bytes` each.
    void (*classify)(Layout &layout, uint32_t bytes, const Lanes &lanes);
    /// These touch the memory, and the rows, of `lanes` alone.
    void (*load)(void *const *rows, Elements elements, const std::byte *data, const Layout &layout, const Lanes &lanes);
    /// Loads elements of 4 or 8 bytes from offsets that are each one of `ends`, as the maths library's tables are.
    void (*choose)(void *const *rows, Elements elements, const std::byte *data, const int32_t *offsets, Extent ends,
                   const Lanes &lanes);
    void (*store)(const void *const *rows, Elements elements, std::byte *data, const Layout &layout,
                  const Lanes &lanes);
};

/// Those of the best target that this processor has.
struct Simd : RowLoops, MemoryLoops {
    Simd();
};

MemoryLoops memoryLoops();

} // namespace wg::cpu
