#pragma once

#include "core/cpu/simd/Simd.h"

#include <optional>

namespace wg::cpu {

/// A layout in which every chunk takes the same few nearby elements in the same order, as with a small stride, a
/// reversal or the partners of a butterfly. A few whole vectors and a permutation then replace a gather.
struct Shuffle {
    /// How far apart a chunk's lanes may be.
    static constexpr int32_t maxSpanBytes = 512;
    /// How far past the last lane's element those vectors may reach.
    static constexpr uint32_t overreadBytes = 64;

    std::array<int32_t, maxChunks> starts{};
    std::array<int32_t, chunkLanes> places{}; ///< From the chunk's start.
    bool repeatsPlaces = false;
};

std::optional<Shuffle> shuffleOf(const Layout &layout, const Lanes &threads);

} // namespace wg::cpu
