#include "core/cpu/simd/Simd.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/simd/MemoryLoops.cpp"
#include <hwy/foreach_target.h>

#include "core/cpu/simd/Chunk-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wg::cpu::HWY_NAMESPACE {
namespace {

/// Whether a masked load or store of T leaves the other lanes' memory alone, which may not be ours.
template <class T>
constexpr bool masksMemory = HWY_ARCH_X86 &&HWY_TARGET <= HWY_AVX2 && sizeof(T) >= 4;

/// What a row holds for elements of type T.
template <class T>
using LaneOf = std::conditional_t<sizeof(T) >= 4, T, int32_t>;

void classify(Layout &layout, uint32_t bytes, const Lanes &lanes)
{
    const ChunkTag<int32_t> tag;
    const int32_t *offsets = layout.offsets;
    const auto steps = hn::Mul(hn::Iota(tag, 0), hn::Set(tag, int32_t(bytes)));
    uint64_t runs = 0;
    uint64_t splats = 0;
    forEachBit(lanes.chunks, [&](unsigned chunk) HWY_ATTR {
        const auto firstLane = uint32_t(std::countr_zero(lanes.chunkMask(chunk)));
        const int32_t first = offsets[chunk * chunkLanes + firstLane];
        const uint32_t start = uint32_t(first) - firstLane * bytes;
        bool isRun = int32_t(start) <= first;
        bool isSplat = true;
        forEachVector(tag, chunk, [&](size_t lane) HWY_ATTR {
            const auto active = maskAt(tag, lanes.chunkMasks(), lane);
            const auto actual = hn::LoadU(tag, offsets + lane);
            const auto inRun = hn::Add(steps, hn::Set(tag, int32_t(start + lane % chunkLanes * bytes)));
            isRun &= hn::AllFalse(tag, hn::And(active, hn::Ne(actual, inRun)));
            isSplat &= hn::AllFalse(tag, hn::And(active, hn::Ne(actual, hn::Set(tag, first))));
        });
        runs |= uint64_t{isRun} << chunk;
        splats |= uint64_t{isSplat && !isRun} << chunk;
        layout.starts[chunk] = isRun ? int32_t(start) : first;
    });
    layout.runs = runs;
    layout.splats = splats;
}

template <class T>
HWY_INLINE T read(const std::byte *at)
{
    T value;
    std::memcpy(&value, at, sizeof value);
    return value;
}

/// Calls `visit(lane)` for the lanes in some of a set's chunks.
template <class Visit>
HWY_INLINE void forEachLane(uint64_t chunks, const Lanes &lanes, const Layout &layout, Visit visit)
{
    if (chunks == lanes.full && size_t(std::popcount(chunks)) * chunkLanes == layout.order.size()) {
        for (const uint16_t lane : layout.order)
            visit(lane);
        return;
    }
    for (uint64_t left = chunks & lanes.full; left; left &= left - 1) {
        const size_t first = size_t(std::countr_zero(left)) * chunkLanes;
        HWY_UNROLL(16)
        for (size_t lane = 0; lane < chunkLanes; ++lane)
            visit(first + lane);
    }
    // By whole words of the mask, so that the processor mispredicts fewer ends of loops.
    for (uint64_t left = chunks & ~lanes.full; left;) {
        const unsigned word = std::countr_zero(left) / 4;
        uint64_t bits = 0;
        for (unsigned part = 0; part < 4; ++part)
            bits |= (left >> (word * 4 + part) & 1) * 0xFFFF << part * chunkLanes;
        for (bits &= lanes.mask.words[word]; bits; bits &= bits - 1)
            visit(word * 64 + std::countr_zero(bits));
        left &= ~(uint64_t{0xF} << word * 4);
    }
}

/// Calls `visit(lane, memory)` for each vector of some runs, whose lanes have `count` elements each.
template <class T, class Byte, class Visit>
HWY_INLINE void forEachRun(uint64_t chunks, Byte *data, const Layout &layout, size_t count, Visit &&visit)
{
    using Element = std::conditional_t<std::is_const_v<Byte>, const T, T>;
    forEachBit(chunks, [&](unsigned chunk) HWY_ATTR {
        auto *memory = reinterpret_cast<Element *>(data + layout.starts[chunk]);
        forEachVector(ChunkTag<LaneOf<T>>(), 0,
                      [&](size_t lane) HWY_ATTR { visit(size_t{chunk} * chunkLanes + lane, memory + lane * count); });
    });
}

/// Loads the runs that vectors can take, and gives their chunks.
template <class T>
HWY_INLINE uint64_t loadRuns(void *const *rows, unsigned count, const std::byte *data, const Layout &layout,
                             const Lanes &lanes)
{
    using Lane = LaneOf<T>;
    const ChunkTag<Lane> tag;
    const uint64_t whole = layout.runs & lanes.full;
    auto *row = static_cast<Lane *>(rows[0]);
    if constexpr (sizeof(T) < 4) {
        if (count != 1)
            return 0;
        forEachRun<T>(whole, data, layout, 1, [&](size_t lane, const T *memory) HWY_ATTR {
            hn::StoreU(hn::PromoteTo(tag, hn::LoadU(hn::Rebind<T, decltype(tag)>(), memory)), tag, row + lane);
        });
    } else if (count == 1) {
        forEachRun<T>(whole, data, layout, 1, [&](size_t lane, const T *memory) HWY_ATTR {
            hn::StoreU(hn::LoadU(tag, memory), tag, row + lane);
        });
        if constexpr (masksMemory<T>) {
            forEachRun<T>(
                layout.runs & lanes.chunks & ~whole, data, layout, 1, [&](size_t lane, const T *memory) HWY_ATTR {
                    const auto active = maskAt(tag, lanes.chunkMasks(), lane);
                    hn::StoreU(hn::IfThenElse(active, hn::MaskedLoad(active, tag, memory), hn::LoadU(tag, row + lane)),
                               tag, row + lane);
                });
            return layout.runs;
        }
    } else {
        forEachRun<T>(whole, data, layout, count, [&](size_t lane, const T *memory) HWY_ATTR {
            hn::Vec<decltype(tag)> x, y, z, w;
            if (count == 2) {
                hn::LoadInterleaved2(tag, memory, x, y);
            } else {
                hn::LoadInterleaved4(tag, memory, x, y, z, w);
                hn::StoreU(z, tag, static_cast<Lane *>(rows[2]) + lane);
                hn::StoreU(w, tag, static_cast<Lane *>(rows[3]) + lane);
            }
            hn::StoreU(x, tag, row + lane);
            hn::StoreU(y, tag, static_cast<Lane *>(rows[1]) + lane);
        });
    }
    return whole;
}

template <class T>
void loadAs(void *const *rows, unsigned count, const std::byte *data, const Layout &layout, const Lanes &lanes)
{
    using Lane = LaneOf<T>;
    const ChunkTag<Lane> tag;
    const uint64_t rest = lanes.chunks & ~loadRuns<T>(rows, count, data, layout, lanes);
    const uint64_t splats = rest & layout.splats & lanes.full;
    const int32_t *offsets = layout.offsets;
    for (unsigned element = 0; rest && element < count; ++element, data += sizeof(T)) {
        auto *row = static_cast<Lane *>(rows[element]);
        forEachBit(splats, [&](unsigned chunk) HWY_ATTR {
            const auto value = hn::Set(tag, Lane{read<T>(data + layout.starts[chunk])});
            forEachVector(tag, chunk, [&](size_t lane) HWY_ATTR { hn::StoreU(value, tag, row + lane); });
        });
        // Plain loads are as quick as a gather instruction on Intel's processors, and much quicker on AMD's.
        forEachLane(rest & ~splats, lanes, layout,
                    [=](size_t lane) HWY_ATTR { row[lane] = Lane{read<T>(data + offsets[lane])}; });
    }
}

template <class T>
void chooseAs(void *const *rows, unsigned count, const std::byte *data, const int32_t *offsets, Extent ends,
              const Lanes &lanes)
{
    const ChunkTag<T> tag;
    const auto offsetsAt = [=](size_t lane) HWY_ATTR {
        const auto own = hn::LoadU(hn::Rebind<int32_t, ChunkTag<T>>(), offsets + lane);
        if constexpr (sizeof(T) == 4)
            return own;
        else
            return hn::PromoteTo(tag, own);
    };
    for (unsigned element = 0; element < count; ++element, data += sizeof(T)) {
        const T low = read<T>(data + ends.min);
        const T high = read<T>(data + ends.max);
        writeRow(static_cast<T *>(rows[element]), lanes.exactly(), [=](size_t lane) HWY_ATTR {
            return hn::IfThenElse(hn::Eq(offsetsAt(lane), hn::Set(tag, ends.min)), hn::Set(tag, low),
                                  hn::Set(tag, high));
        });
    }
}

template <class T>
HWY_INLINE uint64_t storeRuns(const void *const *rows, unsigned count, std::byte *data, const Layout &layout,
                              const Lanes &lanes)
{
    using Lane = std::make_unsigned_t<LaneOf<T>>;
    const ChunkTag<Lane> tag;
    const uint64_t whole = layout.runs & lanes.full;
    const auto *row = static_cast<const Lane *>(rows[0]);
    if constexpr (sizeof(T) < 4) {
        if (count != 1)
            return 0;
        const hn::Rebind<T, decltype(tag)> narrowTag;
        forEachRun<T>(whole, data, layout, 1, [&](size_t lane, T *memory) HWY_ATTR {
            hn::StoreU(hn::TruncateTo(narrowTag, hn::LoadU(tag, row + lane)), narrowTag, memory);
        });
    } else if (count == 1) {
        forEachRun<T>(whole, data, layout, 1,
                      [&](size_t lane, T *memory) HWY_ATTR { hn::StoreU(hn::LoadU(tag, row + lane), tag, memory); });
        if constexpr (masksMemory<T>) {
            forEachRun<T>(layout.runs & lanes.chunks & ~whole, data, layout, 1, [&](size_t lane, T *memory) HWY_ATTR {
                hn::BlendedStore(hn::LoadU(tag, row + lane), maskAt(tag, lanes.chunkMasks(), lane), tag, memory);
            });
            return layout.runs;
        }
    } else {
        forEachRun<T>(whole, data, layout, count, [&](size_t lane, T *memory) HWY_ATTR {
            const auto element = [&](size_t index)
                                     HWY_ATTR { return hn::LoadU(tag, static_cast<const Lane *>(rows[index]) + lane); };
            if (count == 2)
                hn::StoreInterleaved2(element(0), element(1), tag, memory);
            else
                hn::StoreInterleaved4(element(0), element(1), element(2), element(3), tag, memory);
        });
    }
    return whole;
}

template <class T>
void storeAs(const void *const *rows, unsigned count, std::byte *data, const Layout &layout, const Lanes &lanes)
{
    const uint64_t rest = lanes.chunks & ~storeRuns<T>(rows, count, data, layout, lanes);
    const int32_t *offsets = layout.offsets;
    for (unsigned element = 0; rest && element < count; ++element, data += sizeof(T)) {
        const auto *row = static_cast<const LaneOf<T> *>(rows[element]);
        forEachLane(rest, lanes, layout, [=](size_t lane) HWY_ATTR {
            const auto value = T(row[lane]);
            std::memcpy(data + offsets[lane], &value, sizeof value);
        });
    }
}

void load(void *const *rows, Elements elements, const std::byte *data, const Layout &layout, const Lanes &lanes)
{
    const bool isSigned = ptx::isSigned(elements.type);
    const unsigned bytes = ptx::byteSize(elements.type);
    const auto typed = bytes == 4   ? loadAs<uint32_t>
                       : bytes == 8 ? loadAs<uint64_t>
                       : bytes == 2 ? (isSigned ? loadAs<int16_t> : loadAs<uint16_t>)
                                    : (isSigned ? loadAs<int8_t> : loadAs<uint8_t>);
    typed(rows, elements.count, data, layout, lanes);
}

void choose(void *const *rows, Elements elements, const std::byte *data, const int32_t *offsets, Extent ends,
            const Lanes &lanes)
{
    const auto typed = ptx::byteSize(elements.type) == 4 ? chooseAs<int32_t> : chooseAs<int64_t>;
    typed(rows, elements.count, data, offsets, ends, lanes);
}

void store(const void *const *rows, Elements elements, std::byte *data, const Layout &layout, const Lanes &lanes)
{
    const unsigned bytes = ptx::byteSize(elements.type);
    const auto typed = bytes == 4   ? storeAs<uint32_t>
                       : bytes == 8 ? storeAs<uint64_t>
                       : bytes == 2 ? storeAs<uint16_t>
                                    : storeAs<uint8_t>;
    typed(rows, elements.count, data, layout, lanes);
}

} // namespace

MemoryLoops memoryLoopsOfTarget()
{
    return {classify, load, choose, store};
}

} // namespace wg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wg::cpu {

HWY_EXPORT(memoryLoopsOfTarget);

MemoryLoops memoryLoops()
{
    return HWY_DYNAMIC_DISPATCH(memoryLoopsOfTarget)();
}

} // namespace wg::cpu
#endif
