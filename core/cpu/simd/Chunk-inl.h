// Highway includes this once for each target.
#if defined(WG_CPU_SIMD_CHUNK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WG_CPU_SIMD_CHUNK_INL_H
#undef WG_CPU_SIMD_CHUNK_INL_H
#else
#define WG_CPU_SIMD_CHUNK_INL_H
#endif

#include "core/cpu/simd/Lanes.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wg::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The widest vector of T that a chunk fills.
template <class T>
using ChunkTag = hn::CappedTag<T, chunkLanes>;

/// Calls `visit(lane)` with the first lane of each vector of a chunk.
template <class Tag, class Visit>
HWY_INLINE void forEachVector(Tag tag, unsigned chunk, Visit &&visit)
{
    HWY_UNROLL(16)
    for (size_t lane = 0; lane < chunkLanes; lane += hn::MaxLanes(tag))
        visit(size_t{chunk} * chunkLanes + lane);
}

template <class Tag, class Visit>
HWY_INLINE void forEachVectorOf(Tag tag, uint64_t chunks, Visit &&visit)
{
    for (; chunks; chunks &= chunks - 1)
        forEachVector(tag, unsigned(std::countr_zero(chunks)), visit);
}

/// Which lanes are in a set, of the vector that begins at `lane`.
template <class Tag>
HWY_INLINE auto maskAt(Tag tag, const uint16_t *chunkMasks, size_t lane)
{
    uint16_t chunk = 0;
    hwy::CopyBytes<2>(chunkMasks + lane / chunkLanes, &chunk);
    const uint64_t bits = chunk >> lane % chunkLanes;
    return hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t *>(&bits));
}

/// Writes `make(lane)` to each vector of a row.
template <class T, class Make>
HWY_INLINE void writeRow(T *row, isa::Chunks chunks, Make &&make)
{
    const ChunkTag<T> tag;
    if (chunks.masks)
        forEachVectorOf(tag, chunks.active, [&](size_t lane) HWY_ATTR {
            hn::StoreU(hn::IfThenElse(maskAt(tag, chunks.masks, lane), make(lane), hn::LoadU(tag, row + lane)), tag,
                       row + lane);
        });
    else
        forEachVectorOf(tag, chunks.active, [&](size_t lane) HWY_ATTR { hn::StoreU(make(lane), tag, row + lane); });
}

} // namespace wg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
