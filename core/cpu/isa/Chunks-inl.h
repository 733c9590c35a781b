// Highway includes this once for each SIMD target. Use it through Vector.h.
#if defined(WARPGLASS_ISA_CHUNKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WARPGLASS_ISA_CHUNKS_INL
#undef WARPGLASS_ISA_CHUNKS_INL
#else
#define WARPGLASS_ISA_CHUNKS_INL
#endif

#include "core/cpu/isa/Lane.h"
#include "core/cpu/isa/Operation.h"
#include "core/cpu/isa/Target.h"

#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace wg::cpu::isa::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Testing a chunk's bits against these spreads them over its lanes.
template <class Word>
alignas(64) constexpr Word laneBits[chunkLanes] = {0x1,   0x2,   0x4,   0x8,   0x10,   0x20,   0x40,   0x80,
                                                   0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};

template <class Word>
HWY_INLINE Word readAt(const std::byte *bytes, size_t index)
{
    Word word;
    std::memcpy(&word, bytes + index * sizeof word, sizeof word);
    return word;
}

/// One chunk of an input. `Word` is the lane of the result, whose width a predicate is best spread to.
template <class T, class Word>
struct RowChunk {
    const std::byte *bytes;

    HWY_INLINE T operator[](size_t lane) const
    {
        if constexpr (std::is_same_v<T, bool>)
            return (Word{readAt<uint16_t>(bytes, 0)} & laneBits<Word>[lane]) != 0;
        else
            return fromLane<T>(readAt<Lane<T>>(bytes, lane));
    }
};

template <class T>
struct UniformChunk {
    T value;

    HWY_INLINE T operator[](size_t) const { return value; }
};

template <class T>
constexpr size_t chunkBytes = std::is_same_v<T, bool> ? chunkLanes / 8 : chunkLanes * sizeof(Lane<T>);

/// The size of a narrow integer, and otherwise one that limits nothing.
template <class T>
constexpr size_t bytesOf = sizeof(T) < 4 && !std::is_same_v<T, bool> ? sizeof(T) : 8;

/// An input of either kind. A uniform one is read as a row whose every chunk is in the same place.
template <class T, class Word>
struct AnyInput {
    const std::byte *bytes;
    size_t offsetMask;

    HWY_INLINE AnyInput(const Input &input, void *spare)
        : bytes(static_cast<const std::byte *>(input.data)), offsetMask(~size_t{0})
    {
        if (!input.uniform)
            return;
        const auto value = Lane<T>(readAt<uint64_t>(bytes, 0));
        const hn::CappedTag<Lane<T>, chunkLanes> d;
#pragma GCC unroll 4
        for (size_t lane = 0; lane < chunkLanes; lane += hn::Lanes(d))
            hn::Store(hn::Set(d, std::is_same_v<T, bool> ? 0 - value : value), d, static_cast<Lane<T> *>(spare) + lane);
        bytes = static_cast<const std::byte *>(spare);
        offsetMask = 0;
    }

    HWY_INLINE RowChunk<T, Word> operator[](size_t chunk) const
    {
        return {bytes + (chunk * chunkBytes<T> & offsetMask)};
    }
};

/// An input whose kind is known when compiling, so that a uniform one stays in a register.
template <class T, class Word, bool uniform>
struct KnownInput {
    const std::byte *bytes;
    T value{};

    HWY_INLINE explicit KnownInput(const Input &input) : bytes(static_cast<const std::byte *>(input.data))
    {
        if constexpr (uniform)
            value = fromLane<T>(Lane<T>(readAt<uint64_t>(bytes, 0)));
    }

    HWY_INLINE auto operator[](size_t chunk) const
    {
        if constexpr (uniform)
            return UniformChunk<T>{value};
        else
            return RowChunk<T, Word>{bytes + chunk * chunkBytes<T>};
    }
};

template <size_t width, class Word>
HWY_INLINE void storeValues(const Word *values, void *row, size_t chunk, const uint16_t *masks)
{
    const hn::CappedTag<Word, width> d;
    Word *to = static_cast<Word *>(row) + chunk * chunkLanes;
    if (masks) {
        const auto bits = hn::Set(d, masks[chunk]);
#pragma GCC unroll 4
        for (size_t lane = 0; lane < chunkLanes; lane += hn::Lanes(d)) {
            const auto written = hn::TestBit(bits, hn::Load(d, laneBits<Word> + lane));
            hn::StoreU(hn::IfThenElse(written, hn::Load(d, values + lane), hn::LoadU(d, to + lane)), d, to + lane);
        }
    } else {
#pragma GCC unroll 4
        for (size_t lane = 0; lane < chunkLanes; lane += hn::Lanes(d))
            hn::StoreU(hn::Load(d, values + lane), d, to + lane);
    }
}

/// Each of `values` has all its bits set or none.
template <size_t width, class Word>
HWY_INLINE void storePredicates(const Word *values, void *row, size_t chunk, const uint16_t *masks)
{
    const hn::CappedTag<Word, width> d;
    uint32_t bits = 0;
#pragma GCC unroll 4
    for (size_t lane = 0; lane < chunkLanes; lane += hn::Lanes(d)) {
        uint8_t bytes[8] = {};
        hn::StoreMaskBits(d, hn::MaskFromVec(hn::Load(d, values + lane)), bytes);
        bits |= uint32_t{readAt<uint16_t>(reinterpret_cast<const std::byte *>(bytes), 0)} << lane;
    }
    auto *bytes = static_cast<std::byte *>(row);
    const uint16_t result = masks ? (bits & masks[chunk]) | (readAt<uint16_t>(bytes, chunk) & ~masks[chunk]) : bits;
    std::memcpy(bytes + chunk * sizeof result, &result, sizeof result);
}

/// The functions of one meaning and variant on this target.
template <auto meaning, uint32_t variant, class Indices = std::make_index_sequence<Meaning<meaning>::inputCount>>
struct Loops;

template <auto meaning, uint32_t variant, size_t... index>
struct Loops<meaning, variant, std::index_sequence<index...>> {
    using M = Meaning<meaning>;
    template <size_t at>
    using In = typename M::template Parameter<at>;
    static constexpr bool isPredicate = std::is_same_v<typename M::Output, bool>;
    using Word = Lane<std::conditional_t<isPredicate, In<0>, typename M::Output>>;

    /// The compiler takes vectors no longer than a chunk of the narrowest type. Reading its results in longer ones
    /// would send them through memory, and stall.
    static constexpr size_t width =
        std::min({bytesOf<typename M::Output>, bytesOf<In<index>>..., sizeof(Word)}) * chunkLanes / sizeof(Word);

    HWY_FLATTEN static void scalar(uint64_t *outputs, const uint64_t *inputs, uint32_t)
    {
        M::template scalar<variant>(outputs, inputs, variant);
    }

    template <class... Chunk>
    HWY_INLINE static void compute(void *output, size_t chunk, const uint16_t *masks, Chunk... inputs)
    {
        alignas(64) Word values[chunkLanes];
        // Fewer than the lanes, so that what is unrolled is the vectorised loop, and `values` stays in registers.
#pragma GCC unroll 4
        for (size_t lane = 0; lane < chunkLanes; ++lane) {
            if constexpr (isPredicate)
                values[lane] = M::call(variant, inputs[lane]...) ? ~Word{0} : 0;
            else
                values[lane] = toLane(M::call(variant, inputs[lane]...));
        }
        if constexpr (isPredicate)
            storePredicates<width>(values, output, chunk, masks);
        else
            storeValues<width>(values, output, chunk, masks);
    }

    template <class... Inputs>
    HWY_INLINE static void scattered(void *output, Chunks chunks, Inputs... inputs)
    {
        for (uint64_t rest = chunks.active; rest; rest &= rest - 1) {
            const size_t chunk = std::countr_zero(rest);
            compute(output, chunk, chunks.masks, inputs[chunk]...);
        }
    }

    template <class... Inputs>
    HWY_INLINE static void leading(void *output, size_t count, Inputs... inputs)
    {
        for (size_t chunk = 0; chunk < count; ++chunk)
            compute(output, chunk, nullptr, inputs[chunk]...);
    }

    HWY_FLATTEN HWY_NOINLINE static void general(void *output, const Input *inputs, Chunks chunks, uint32_t)
    {
        alignas(64) uint64_t spares[sizeof...(index)][chunkLanes];
        scattered(output, chunks, AnyInput<In<index>, Word>(inputs[index], spares[index])...);
    }

    /// Uses `shortcut` for each chunk whose inputs all fit in `bits` bits.
    template <auto shortcut, unsigned bits>
    HWY_FLATTEN static void small(void *output, const Input *inputs, Chunks chunks, uint32_t)
    {
        alignas(64) uint64_t spares[sizeof...(index)][chunkLanes];
        const AnyInput<Word, Word> rows[] = {{inputs[index], spares[index]}...};
        Chunks large{0, chunks.masks};
        for (uint64_t rest = chunks.active; rest; rest &= rest - 1) {
            const size_t chunk = std::countr_zero(rest);
            Word all = 0;
            for (size_t lane = 0; lane < chunkLanes; ++lane)
                all |= (rows[index][chunk][lane] | ...);
            if (all >> bits)
                large.active |= uint64_t{1} << chunk;
            else
                Loops<shortcut, variant>::compute(output, chunk, chunks.masks, rows[index][chunk]...);
        }
        if (large.active)
            general(output, inputs, large, variant);
    }

    /// For a meaning that is one IEEE operation, compiled to round to nearest: rounds as `modes` says instead. That is
    /// several times quicker than working the direction out in each lane.
    static void directed(void *output, const Input *inputs, Chunks chunks, uint32_t modes)
    {
        setHostRounding(Modes{modes}.rounding());
        general(output, inputs, chunks, variant);
        setHostRounding(Modes::Nearest);
    }

    /// Has a loop of its own for a block without divergence and each of `patterns`, whose bit i says that input i is
    /// uniform.
    template <unsigned... patterns>
    HWY_FLATTEN static void hot(void *output, const Input *inputs, Chunks chunks, uint32_t)
    {
        if (!chunks.masks && !(chunks.active & (chunks.active + 1))) {
            const unsigned uniform = ((unsigned{inputs[index].uniform} << index) | ...);
            if ((leadingIf<patterns>(uniform, output, inputs, std::popcount(chunks.active)) || ...))
                return;
        }
        general(output, inputs, chunks, variant);
    }

    template <unsigned pattern>
    HWY_INLINE static bool leadingIf(unsigned uniform, void *output, const Input *inputs, size_t count)
    {
        if (uniform != pattern)
            return false;
        leading(output, count, KnownInput<In<index>, Word, (pattern >> index & 1) != 0>(inputs[index])...);
        return true;
    }
};

} // namespace wg::cpu::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
