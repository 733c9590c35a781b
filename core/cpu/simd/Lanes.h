#pragma once

#include "core/cpu/isa/Operation.h"
#include "core/cpu/program/LaneMask.h"

namespace wg::cpu {

using isa::chunkLanes;
constexpr unsigned maxChunks = maxLanes / chunkLanes;

/// A set of lanes, with a bit for each chunk so that loops can skip the empty ones.
struct Lanes {
    LaneMask mask;
    uint64_t chunks = 0; ///< Those with a lane in the set.
    uint64_t full = 0;   ///< Those with every lane in it.
    unsigned first = 0;

    bool empty() const { return chunks == 0; }
    const uint16_t *chunkMasks() const { return reinterpret_cast<const uint16_t *>(mask.words.data()); }
    uint16_t chunkMask(unsigned chunk) const { return uint16_t(mask.words[chunk / 4] >> chunk % 4 * chunkLanes); }
    /// For writing these lanes and no others.
    isa::Chunks exactly() const { return {chunks, chunks == full ? nullptr : chunkMasks()}; }
    /// For writing where the other lanes do not matter.
    isa::Chunks loosely() const { return {chunks, nullptr}; }
};

} // namespace wg::cpu
