#pragma once

#include "core/cpu/isa/Real.h"

/// The functions of the approximate instructions. Each is nearer the true value than the ISA's bound asks, and so
/// differs from a GPU's in the last bits. They are polynomials so that they vectorise.
namespace wg::cpu::isa::approximate {

/// Coefficients are in rising order.
template <class... Rest>
float polynomial([[maybe_unused]] float x, float first, Rest... rest)
{
    if constexpr (sizeof...(rest) == 0)
        return first;
    else
        return std::fma(polynomial(x, rest...), x, first);
}

/// Adding this leaves a small number's nearest integer in the low bits.
constexpr float integerShift = 0x1.8p23f;

inline float exp2(float x)
{
    // Written so that NaN passes through.
    x = x < -160 ? -160 : x;
    x = x > 130 ? 130 : x;
    const float shifted = x + integerShift;
    const auto whole = int32_t(toLane(shifted) - toLane(integerShift));
    const float power = polynomial(x - (shifted - integerShift), 1.0f, 0.69314718f, 0.24022648f, 0.055503324f,
                                   0.0096184374f, 0.0013398874f, 0.00015353362f);
    const auto scale = [](int32_t exponent) { return fromLane<float>(uint32_t(exponent + 127) << 23); };
    return power * scale(whole >> 1) * scale(whole - (whole >> 1));
}

inline float log2(float x)
{
    constexpr uint32_t rootOfHalf = 0x3F3504F3;
    const bool subnormal = x < 0x1p-126f;
    const uint32_t offset = toLane(x * (subnormal ? 0x1p24f : 1.0f)) - rootOfHalf;
    const auto exponent = float((int32_t(offset) >> 23) - (subnormal ? 24 : 0));
    const float m = fromLane<float>((offset & 0x7FFFFF) + rootOfHalf) - 1;
    const float result = std::fma(m,
                                  polynomial(m, 1.44269502f, -0.721347332f, 0.480910599f, -0.360704839f, 0.287918329f,
                                             -0.238920346f, 0.215669855f, -0.207421035f, 0.126148462f),
                                  exponent);
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const float ofOthers = x == 0 ? -infinity : x * infinity * 0;
    return x == infinity ? x : x > 0 ? result : ofOthers;
}

/// x / 2π, less the nearest whole number.
inline float turns(float x)
{
    constexpr float high = 0.15915494f;
    constexpr float low = 6.4206382e-9f;
    const float fraction = std::fma(x, low, std::fma(x, high, -std::rint(x * high)));
    return fraction - std::rint(fraction);
}

/// For at most a quarter turn either way.
inline float sineOfTurns(float t)
{
    const float sine = t * polynomial(t * t, 6.28318548f, -41.3416824f, 81.602478f, -76.5812836f, 39.7607231f);
    return sine > 1 ? 1 : sine;
}

inline float sin(float x)
{
    const float t = turns(x);
    const float size = std::abs(t);
    const float sine = sineOfTurns(size > 0.25f ? 0.5f - size : size);
    return x == 0 ? x : std::copysign(sine, t);
}

inline float cos(float x)
{
    const float t = 0.25f - std::abs(turns(x));
    return std::copysign(sineOfTurns(std::abs(t)), t);
}

inline float tanh(float x)
{
    const float size = std::abs(x);
    const float small = size * polynomial(x * x, 1.0f, -0.33333333f, 0.13333333f, -0.053968254f);
    const float large = 1 - 2 / (exp2((size > 10 ? 10 : size) * 2.88539008f) + 1);
    return std::copysign(size < 0.25f ? small : large, x);
}

} // namespace wg::cpu::isa::approximate
