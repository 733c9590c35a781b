#pragma once

#include "core/cpu/isa/Lane.h"

#include <cmath>
#include <limits>

/// Floating-point arithmetic as a GPU does it. The other rounding modes follow from the nearest value and the side on
/// which the exact one lies.
namespace wg::cpu::isa {

template <class T>
constexpr Lane<T> signBit = Lane<T>{1} << (bitsOf<T> - 1);

constexpr uint32_t floatNan = 0x7FFFFFFF;
constexpr uint32_t halfNan = 0x7FFF;

constexpr uint64_t doubleQuietBit = uint64_t{1} << 51;

/// The bits of a result in any format, from those of the nearest value. `down` is 1 if the exact one is below it, and
/// `up` if it is above.
template <class Bits>
Bits rounded(Bits nearest, Bits sign, Bits down, Bits up, Modes::Rounding rounding)
{
    const Bits negative = nearest & sign ? ~Bits{0} : 0;
    const Bits inward = (negative & up) | (~negative & down);
    switch (rounding) {
    case Modes::Nearest: return nearest;
    case Modes::Zero: return nearest - inward;
    case Modes::Down: return nearest - ((down ^ negative) - negative);
    case Modes::Up: return nearest + ((up ^ negative) - negative);
    default: return (nearest - inward) | down | up;
    }
}

template <class T>
T rounded(T nearest, bool below, bool above, Modes::Rounding rounding)
{
    return fromLane<T>(rounded<Lane<T>>(toLane(nearest), signBit<T>, below, above, rounding));
}

/// Applies .ftz, which doubles do not have.
template <class T>
T flushed(T value, Modes modes)
{
    if constexpr (sizeof(T) == 4)
        if (modes.has(Modes::Ftz))
            return fromLane<T>(toLane(value) & (toLane(value) & 0x7F800000 ? ~0u : signBit<T>));
    return value;
}

/// Applies .ftz to a result that may have been rounded up to the least normal value. A GPU flushes it if it is
/// subnormal at full precision, which shows in `doubled`, the result of operands that make it twice as large.
template <class T>
T flushedResult(T value, T doubled, Modes modes)
{
    if constexpr (sizeof(T) == 4)
        if (modes.has(Modes::Ftz))
            return fromLane<T>(toLane(value) & (std::abs(doubled) < 0x1p-125f ? signBit<T> : ~0u));
    return value;
}

/// Applies .sat and .relu.
template <class T>
T clamped(T value, Modes modes)
{
    if (modes.has(Modes::Sat)) {
        const T positive = value > 0 ? value : 0;
        return positive < 1 ? positive : 1;
    }
    return modes.has(Modes::Relu) && value <= 0 ? 0 : value;
}

/// What an instruction makes of its rounded and flushed result. Every float NaN is the same one.
inline float finished(float value, Modes modes = {})
{
    const float result = clamped(value, modes);
    return !modes.has(Modes::Sat) && std::isnan(result) ? fromLane<float>(floatNan) : result;
}

inline double finished(double value, Modes modes = {})
{
    return clamped(value, modes);
}

/// A double NaN passes through an instruction with its sign and its payload.
template <class T>
T unlessNan(T operand, T result)
{
    if constexpr (sizeof(T) == 8)
        return std::isnan(operand) ? fromLane<T>(toLane(operand) | doubleQuietBit) : result;
    else
        return result;
}

inline float narrowed(double value, Modes::Rounding rounding)
{
    const auto nearest = float(value);
    return rounded(nearest, value<nearest, value> nearest, rounding);
}

/// a × b + c in integer arithmetic, rounded once.
double softFusedMultiplyAdd(double a, double b, double c, Modes::Rounding rounding);

inline double fusedMultiplyAdd(double a, double b, double c, Modes::Rounding rounding)
{
    return rounding == Modes::Nearest ? std::fma(a, b, c) : softFusedMultiplyAdd(a, b, c, rounding);
}

inline float fusedMultiplyAdd(float a, float b, float c, Modes::Rounding rounding)
{
    float nearest = std::fma(a, b, c);
    if (rounding == Modes::Nearest)
        return nearest;
    // The product is exact, and so is one of the two differences. The other cannot point the wrong way.
    const double product = double(a) * b;
    const double pastProduct = nearest - product;
    const double pastAddend = nearest - double(c);
    const uint32_t below = (c < pastProduct ? 1 : 0) | (product < pastAddend ? 1 : 0);
    const uint32_t above = (c > pastProduct ? 1 : 0) | (product > pastAddend ? 1 : 0);
    if (rounding == Modes::Down) {
        const uint32_t termSigns = ((toLane(a) ^ toLane(b)) | toLane(c)) & signBit<float>;
        nearest = fromLane<float>(toLane(nearest) | ((toLane(nearest) | above) == 0 ? termSigns : 0));
    }
    return fromLane<float>(rounded(toLane(nearest), signBit<float>, below, above, rounding));
}

/// The 16-bit formats. Each has its value in the low half of a lane.
struct Half {
    uint32_t bits;

    static constexpr uint32_t infinity = 0x7C00;
    static constexpr uint32_t leastNormal = 0x400;

    float widened() const
    {
        const uint32_t shifted = (bits & 0x7FFF) << 13;
        // Arithmetic on a subnormal float is slow, so a subnormal half is taken as its distance from a normal one.
        const float subnormal = fromLane<float>(shifted + (113 << 23)) - 0x1p-14f;
        const uint32_t normal = shifted + (shifted >= infinity << 13 ? 224 << 23 : 112 << 23);
        return fromLane<float>((shifted < 0x400 << 13 ? toLane(subnormal) : normal) | (bits & 0x8000) << 16);
    }

    static uint32_t nearestMagnitude(float magnitude)
    {
        const uint32_t bits = toLane(magnitude);
        const uint32_t subnormal = toLane(magnitude + 0.5f) - toLane(0.5f);
        const uint32_t normal = (bits - (112 << 23) + 0xFFF + (bits >> 13 & 1)) >> 13;
        const uint32_t capped = normal < infinity ? normal : infinity;
        return magnitude < 0x1p-14f ? subnormal : capped;
    }
};

struct BFloat {
    uint32_t bits;

    static constexpr uint32_t infinity = 0x7F80;
    static constexpr uint32_t leastNormal = 0x80;

    float widened() const { return fromLane<float>(bits << 16); }

    static uint32_t nearestMagnitude(float magnitude)
    {
        const uint32_t bits = toLane(magnitude);
        return (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
    }
};

template <class H>
concept HalfFormat = std::is_same_v<H, Half> || std::is_same_v<H, BFloat>;

template <HalfFormat H>
H narrowedTo(float value, Modes::Rounding rounding = Modes::Nearest)
{
    const H nearest{H::nearestMagnitude(std::abs(value)) | (toLane(value) >> 16 & 0x8000)};
    const uint32_t bits =
        rounded<uint32_t>(nearest.bits, 0x8000, value<nearest.widened(), value> nearest.widened(), rounding);
    return {std::isnan(value) ? halfNan : bits};
}

template <HalfFormat H>
H flushedHalf(H value, Modes modes)
{
    return {value.bits & (modes.has(Modes::Ftz) && !(value.bits & H::infinity) ? 0x8000 : 0xFFFF)};
}

/// The lesser or the greater of two numbers, where -0 is less than +0 and NaN is a missing value.
template <class T, bool greater>
T extreme(T a, T b, Modes modes)
{
    a = flushed(a, modes);
    b = flushed(b, modes);
    const Lane<T> sign = (toLane(a) ^ toLane(b)) & signBit<T>;
    if (modes.has(Modes::XorSign)) {
        a = std::abs(a);
        b = std::abs(b);
    }
    const T ofEqual = fromLane<T>(greater ? toLane(a) & toLane(b) : toLane(a) | toLane(b));
    T result = (greater ? a < b : b < a) ? b : a;
    result = a == b ? ofEqual : result;
    result = std::isnan(a) ? b : result;
    if (modes.has(Modes::KeepNan))
        result = std::isunordered(a, b) ? a + b : result;
    if (modes.has(Modes::XorSign))
        result = fromLane<T>(toLane(result) | sign);
    return finished(unlessNan(result, result));
}

} // namespace wg::cpu::isa
