#include "core/cpu/isa/Real.h"

#include <algorithm>

namespace wg::cpu::isa {
namespace {

constexpr int fractionBits = 52;
constexpr int leastExponent = -1074;

/// ±significand × 2^exponent
struct Unpacked {
    bool negative;
    UInt128 significand;
    int exponent;

    static Unpacked of(double value)
    {
        const uint64_t bits = toLane(value);
        const int biased = int(bits >> fractionBits & 0x7FF);
        const uint64_t fraction = bits & ((uint64_t{1} << fractionBits) - 1);
        return {std::signbit(value), fraction | uint64_t{biased != 0} << fractionBits,
                std::max(biased, 1) - 1 + leastExponent};
    }

    /// The exponent just above the highest bit that is set.
    int top() const
    {
        const auto high = uint64_t(significand >> 64);
        return exponent + int(high ? 64 + std::bit_width(high) : std::bit_width(uint64_t(significand)));
    }

    /// The significand for another exponent. Bits that are shifted out leave the lowest one set.
    UInt128 at(int other) const
    {
        const int shift = std::clamp(other - exponent, -127, 127);
        if (shift <= 0)
            return significand << -shift;
        return significand >> shift | (significand << (128 - shift) != 0);
    }

    double packed(Modes::Rounding rounding) const
    {
        constexpr uint64_t infinity = uint64_t{0x7FF} << fractionBits;
        const int unit = std::max(top() - fractionBits - 1, leastExponent);
        const auto quarters = uint64_t(at(unit - 2));
        const uint64_t truncated = (uint64_t(std::min(unit - leastExponent, 0x7FF)) << fractionBits) + (quarters >> 2);
        const bool roundsOut = (quarters & 3) == 3 || (quarters & 7) == 6;
        const uint64_t nearest = std::min(truncated + roundsOut, infinity);
        const bool inside = roundsOut || nearest == infinity;
        const bool outside = !inside && quarters & 3;
        return rounded(fromLane<double>(nearest | (negative ? signBit<double> : 0)), negative ? outside : inside,
                       negative ? inside : outside, rounding);
    }
};

} // namespace

double softFusedMultiplyAdd(double a, double b, double c, Modes::Rounding rounding)
{
    if (!std::isfinite(a) || !std::isfinite(b))
        return a * b + c;
    if (!std::isfinite(c))
        return c + c;
    const Unpacked x = Unpacked::of(a);
    const Unpacked y = Unpacked::of(b);
    const Unpacked product{x.negative != y.negative, x.significand * y.significand, x.exponent + y.exponent};
    const Unpacked addend = Unpacked::of(c);
    if (!addend.significand && product.significand)
        return product.packed(rounding);
    if (addend.significand && !product.significand)
        return c;

    const int exponent = std::max(product.top(), addend.top()) - 125;
    const auto signedAt = [&](const Unpacked &term) {
        return term.negative ? -Int128(term.at(exponent)) : Int128(term.at(exponent));
    };
    const Int128 sum = signedAt(product) + signedAt(addend);
    if (sum == 0)
        return (product.negative == addend.negative ? addend.negative : rounding == Modes::Down) ? -0.0 : 0.0;
    return Unpacked{sum < 0, UInt128(sum < 0 ? -sum : sum), exponent}.packed(rounding);
}

} // namespace wg::cpu::isa

#ifdef __MINGW32__
// These replace MinGW-w64's own, which round more than once.

extern "C" double fma(double a, double b, double c)
{
    using namespace wg::cpu::isa;
    return softFusedMultiplyAdd(a, b, c, Modes::Nearest);
}

extern "C" float fmaf(float a, float b, float c)
{
    using namespace wg::cpu::isa;
    return float(softFusedMultiplyAdd(a, b, c, Modes::Odd));
}
#endif
