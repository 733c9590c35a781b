#include "core/cpu/simd/Simd.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/simd/RowLoops.cpp"
#include <hwy/foreach_target.h>

#include "core/cpu/simd/Chunk-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wg::cpu::HWY_NAMESPACE {
namespace {

using Words = ChunkTag<int32_t>;
using DoubleWords = ChunkTag<int64_t>;
using HalfOfWords = hn::Rebind<int32_t, DoubleWords>;

using ChunkMasks = hn::CappedTag<uint16_t, maxChunks>;

/// Makes `lanes` of `make(chunk)`, which gives a vector of the chunks' masks.
template <class Make>
HWY_INLINE void makeLanes(Lanes &lanes, Make &&make)
{
    const ChunkMasks tag;
    uint64_t empty = 0;
    uint64_t full = 0;
    HWY_UNROLL(4)
    for (size_t chunk = 0; chunk < maxChunks; chunk += hn::MaxLanes(tag)) {
        const auto masks = make(chunk);
        hn::StoreU(masks, tag, reinterpret_cast<uint16_t *>(lanes.mask.words.data()) + chunk);
        const auto chunksEqualTo = [&](uint16_t value) HWY_ATTR {
            uint64_t bits = 0;
            hn::StoreMaskBits(tag, hn::Eq(masks, hn::Set(tag, value)), reinterpret_cast<uint8_t *>(&bits));
            return bits << chunk;
        };
        empty |= chunksEqualTo(0);
        full |= chunksEqualTo(0xFFFF);
    }
    lanes.chunks = ~empty;
    lanes.full = full;
    const unsigned chunk = lanes.chunks ? std::countr_zero(lanes.chunks) : 0;
    lanes.first = lanes.chunks ? chunk * chunkLanes + std::countr_zero(lanes.chunkMask(chunk)) : 0;
}

void summarise(Lanes &lanes)
{
    makeLanes(lanes, [&](size_t chunk) HWY_ATTR { return hn::LoadU(ChunkMasks(), lanes.chunkMasks() + chunk); });
}

void join(Lanes &lanes, const Lanes &others)
{
    makeLanes(lanes, [&](size_t chunk) HWY_ATTR {
        return hn::Or(hn::LoadU(ChunkMasks(), lanes.chunkMasks() + chunk),
                      hn::LoadU(ChunkMasks(), others.chunkMasks() + chunk));
    });
}

void part(const Lanes &lanes, const void *predicate, Lanes &whereSet, Lanes &whereClear)
{
    const auto bits = [&](size_t chunk) HWY_ATTR {
        return hn::LoadU(ChunkMasks(), static_cast<const uint16_t *>(predicate) + chunk);
    };
    const auto active = [&](size_t chunk) HWY_ATTR { return hn::LoadU(ChunkMasks(), lanes.chunkMasks() + chunk); };
    makeLanes(whereSet, [&](size_t chunk) HWY_ATTR { return hn::And(bits(chunk), active(chunk)); });
    makeLanes(whereClear, [&](size_t chunk) HWY_ATTR { return hn::AndNot(bits(chunk), active(chunk)); });
}

template <class Make>
HWY_INLINE void writeBits(void *row, isa::Chunks chunks, Make &&make)
{
    const ChunkMasks tag;
    auto *bits = static_cast<uint16_t *>(row);
    for (size_t at = 0; at < maxChunks; at += hn::MaxLanes(tag)) {
        const uint64_t active = chunks.active >> at;
        auto written = hn::VecFromMask(tag, hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t *>(&active)));
        if (chunks.masks)
            written = hn::And(written, hn::LoadU(tag, chunks.masks + at));
        hn::StoreU(hn::Or(hn::And(written, make(tag, at)), hn::AndNot(written, hn::LoadU(tag, bits + at))), tag,
                   bits + at);
    }
}

void fill(void *row, Width width, uint64_t base, const int32_t *offsets, isa::Chunks chunks)
{
    const auto word = hn::Set(Words(), int32_t(base));
    const auto doubleWord = hn::Set(DoubleWords(), int64_t(base));
    auto *words = static_cast<int32_t *>(row);
    auto *doubleWords = static_cast<int64_t *>(row);
    if (width == Width::Bit)
        writeBits(row, chunks, [&](auto tag, size_t) HWY_ATTR { return hn::Set(tag, base ? 0xFFFF : 0); });
    else if (width == Width::Word && !offsets)
        writeRow(words, chunks, [&](size_t) HWY_ATTR { return word; });
    else if (width == Width::Word)
        writeRow(words, chunks,
                 [&](size_t lane) HWY_ATTR { return hn::Add(word, hn::LoadU(Words(), offsets + lane)); });
    else if (!offsets)
        writeRow(doubleWords, chunks, [&](size_t) HWY_ATTR { return doubleWord; });
    else
        writeRow(doubleWords, chunks, [&](size_t lane) HWY_ATTR {
            return hn::Add(doubleWord, hn::PromoteTo(DoubleWords(), hn::LoadU(HalfOfWords(), offsets + lane)));
        });
}

void copy(void *to, const void *from, Width width, isa::Chunks chunks)
{
    if (width == Width::Bit)
        writeBits(to, chunks, [&](auto tag, size_t at) HWY_ATTR {
            return hn::LoadU(tag, static_cast<const uint16_t *>(from) + at);
        });
    else if (width == Width::Word)
        writeRow(static_cast<int32_t *>(to), chunks,
                 [&](size_t lane) HWY_ATTR { return hn::LoadU(Words(), static_cast<const int32_t *>(from) + lane); });
    else
        writeRow(static_cast<int64_t *>(to), chunks, [&](size_t lane) HWY_ATTR {
            return hn::LoadU(DoubleWords(), static_cast<const int64_t *>(from) + lane);
        });
}

Extent extent(const int32_t *offsets, const Lanes &lanes)
{
    const Words tag;
    const auto first = hn::Set(tag, offsets[lanes.first]);
    auto min = first;
    auto max = first;
    auto bits = first;
    const auto include = [&](auto vector) HWY_ATTR {
        min = hn::Min(min, vector);
        max = hn::Max(max, vector);
        bits = hn::Or(bits, vector);
    };
    forEachVectorOf(tag, lanes.full, [&](size_t lane) HWY_ATTR { include(hn::LoadU(tag, offsets + lane)); });
    forEachVectorOf(tag, lanes.chunks & ~lanes.full, [&](size_t lane) HWY_ATTR {
        include(hn::IfThenElse(maskAt(tag, lanes.chunkMasks(), lane), hn::LoadU(tag, offsets + lane), first));
    });
    std::array<int32_t, hn::MaxLanes(tag)> eachBits{};
    hn::StoreU(bits, tag, eachBits.data());
    uint32_t allBits = 0;
    for (const int32_t each : eachBits)
        allBits |= uint32_t(each);
    return {hn::GetLane(hn::MinOfLanes(tag, min)), hn::GetLane(hn::MaxOfLanes(tag, max)), allBits};
}

bool within(const int32_t *offsets, int64_t low, int64_t high, const Lanes &lanes)
{
    low = std::max<int64_t>(low, INT32_MIN);
    high = std::min<int64_t>(high, INT32_MAX);
    const ChunkTag<uint32_t> tag;
    const auto distance = [&](size_t lane) HWY_ATTR {
        return hn::Sub(hn::LoadU(tag, reinterpret_cast<const uint32_t *>(offsets) + lane), hn::Set(tag, uint32_t(low)));
    };
    const auto span = hn::Set(tag, uint32_t(high - low));
    auto beyond = hn::Zero(tag);
    forEachVectorOf(tag, lanes.chunks, [&](size_t lane) HWY_ATTR {
        beyond = hn::Or(beyond, hn::IfThenElseZero(maskAt(tag, lanes.chunkMasks(), lane),
                                                   hn::Xor(hn::Max(distance(lane), span), span)));
    });
    return low <= high && hn::AllTrue(tag, hn::Eq(beyond, hn::Zero(tag)));
}

bool narrow(int32_t *offsets, const void *row, Width width, uint64_t origin, const Lanes &lanes)
{
    if (width == Width::Word) {
        fill(offsets, width, -origin, static_cast<const int32_t *>(row), lanes.loosely());
        return true;
    }
    const ChunkTag<uint64_t> tag;
    const hn::Rebind<uint32_t, decltype(tag)> narrowTag;
    const auto start = hn::Set(tag, origin);
    const auto half = hn::Set(tag, uint64_t{1} << 31);
    auto beyond = hn::Zero(tag);
    const auto biased = [&](size_t lane) HWY_ATTR {
        const auto distance = hn::Sub(hn::LoadU(tag, static_cast<const uint64_t *>(row) + lane), start);
        hn::StoreU(hn::TruncateTo(narrowTag, distance), narrowTag, reinterpret_cast<uint32_t *>(offsets) + lane);
        return hn::Add(distance, half);
    };
    forEachVectorOf(tag, lanes.full, [&](size_t lane) HWY_ATTR { beyond = hn::Or(beyond, biased(lane)); });
    forEachVectorOf(tag, lanes.chunks & ~lanes.full, [&](size_t lane) HWY_ATTR {
        beyond = hn::Or(beyond, hn::IfThenElseZero(maskAt(tag, lanes.chunkMasks(), lane), biased(lane)));
    });
    return hn::AllTrue(tag, hn::Eq(hn::ShiftRight<32>(beyond), hn::Zero(tag)));
}

void joinWords(uint64_t *row, const uint32_t *low, const uint32_t *high, isa::Chunks chunks)
{
    const ChunkTag<uint64_t> tag;
    const hn::Rebind<uint32_t, decltype(tag)> half;
    writeRow(row, chunks, [&](size_t lane) HWY_ATTR {
        return hn::Or(hn::PromoteTo(tag, hn::LoadU(half, low + lane)),
                      hn::ShiftLeft<32>(hn::PromoteTo(tag, hn::LoadU(half, high + lane))));
    });
}

void splitWords(uint32_t *low, uint32_t *high, const uint64_t *row, isa::Chunks chunks)
{
    const ChunkTag<uint64_t> tag;
    const hn::Rebind<uint32_t, decltype(tag)> half;
    forEachVectorOf(tag, chunks.active, [&](size_t lane) HWY_ATTR {
        const auto both = hn::LoadU(tag, row + lane);
        hn::StoreU(hn::TruncateTo(half, both), half, low + lane);
        hn::StoreU(hn::TruncateTo(half, hn::ShiftRight<32>(both)), half, high + lane);
    });
}

void interleave(int32_t *to, const int32_t *offsets, int32_t base, uint32_t rowBytes, isa::Chunks chunks)
{
    const Words tag;
    writeRow(to, chunks, [&](size_t lane) HWY_ATTR {
        const auto offset = hn::Add(hn::LoadU(tag, offsets + lane), hn::Set(tag, base));
        const auto row = hn::Mul(hn::ShiftRight<2>(offset), hn::Set(tag, int32_t(rowBytes)));
        return hn::Add(row, hn::Or(hn::ShiftLeft<2>(hn::Iota(tag, int32_t(lane))), hn::And(offset, hn::Set(tag, 3))));
    });
}

} // namespace

RowLoops rowLoopsOfTarget()
{
    return {summarise, join, part, fill, copy, extent, within, narrow, joinWords, splitWords, interleave};
}

} // namespace wg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wg::cpu {

HWY_EXPORT(rowLoopsOfTarget);

Simd::Simd() : RowLoops(HWY_DYNAMIC_DISPATCH(rowLoopsOfTarget)()), MemoryLoops(memoryLoops()) {}

} // namespace wg::cpu
#endif
