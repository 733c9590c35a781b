#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

/// An instruction's meaning is a plain function of one thread's values, such as `float add(float, float, Modes)`.
/// Its C++ types say how each lane is read and written.
namespace wg::cpu::isa {

/// A meaning's last parameter, if it depends on modifiers. Bits above the flags are the meaning's own.
struct Modes {
    /// Odd is no modifier: rounding to it and then to a much narrower type is as good as rounding once.
    enum Rounding : uint32_t { Nearest, Zero, Down, Up, Odd };
    enum Flag : uint32_t {
        Ftz = 1 << 3,
        Sat = 1 << 4,
        Relu = 1 << 5,
        KeepNan = 1 << 6,
        XorSign = 1 << 7,
        SatFinite = 1 << 8,
        NegateProduct = 1 << 9, ///< With NegateAddend, how a fused `sub` is written.
        NegateAddend = 1 << 10,
        Integral = 1 << 11, ///< Round to a whole number.
    };
    static constexpr unsigned ownShift = 12;

    uint32_t bits = 0;

    constexpr Rounding rounding() const { return Rounding(bits & 7); }
    constexpr bool has(Flag flag) const { return bits & flag; }
    constexpr uint32_t own() const { return bits >> ownShift; }
};

template <class T>
using Lane = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <class T>
constexpr T fromLane(Lane<T> lane)
{
    if constexpr (std::is_integral_v<T>)
        return T(lane);
    else
        return std::bit_cast<T>(lane);
}

template <class T>
constexpr Lane<T> toLane(T value)
{
    if constexpr (std::is_integral_v<T>)
        return Lane<T>(value);
    else
        return std::bit_cast<Lane<T>>(value);
}

/// In place of a variant that is known when compiling: the one that is passed at run time.
constexpr uint32_t anyVariant = ~0u;

template <auto meaning>
struct Meaning;

template <class Out, class... In, Out (*meaning)(In...)>
struct Meaning<meaning> {
    using Output = Out;
    template <size_t index>
    using Parameter = std::tuple_element_t<index, std::tuple<In...>>;
    static constexpr bool hasModes = (std::is_same_v<In, Modes> || ...);
    static constexpr size_t inputCount = sizeof...(In) - hasModes;

    template <class... Values>
    static Out call([[maybe_unused]] uint32_t variant, Values... values)
    {
        if constexpr (hasModes)
            return meaning(values..., Modes{variant});
        else
            return meaning(values...);
    }

    template <size_t... index>
    static Out callOn(const uint64_t *inputs, uint32_t variant, std::index_sequence<index...>)
    {
        return call(variant, fromLane<Parameter<index>>(Lane<Parameter<index>>(inputs[index]))...);
    }

    template <uint32_t fixed>
    static void scalar(uint64_t *outputs, const uint64_t *inputs, uint32_t variant)
    {
        *outputs =
            toLane(callOn(inputs, fixed == anyVariant ? variant : fixed, std::make_index_sequence<inputCount>()));
    }
};

template <class T>
constexpr unsigned bitsOf = sizeof(T) * 8;

/// The type in which T's arithmetic wraps around.
template <class T>
using Wrapping = Lane<T>;

/// One type for those whose lanes come out the same when arithmetic wraps around, so that they share their code.
template <class T>
using Signless = std::conditional_t<sizeof(T) < 4, T, Lane<T>>;

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

/// The integer of twice T's size, with T's sign.
template <class T>
using Twice = std::tuple_element_t<std::countr_zero(sizeof(T)) - 1,
                                   std::conditional_t<std::is_signed_v<T>, std::tuple<int32_t, int64_t, Int128>,
                                                      std::tuple<uint32_t, uint64_t, UInt128>>>;

} // namespace wg::cpu::isa
