#include "core/cpu/isa/Approximate.h"
#include "core/cpu/isa/Vector.h"

namespace wg::cpu::isa {
namespace {

/// A float has over twice the precision, so rounding its sum or product again is as good as rounding once.
template <class H, auto function, class... Values>
H throughFloat(Modes modes, Values... values)
{
    const float result = clamped(function(flushedHalf(H{values}, modes).widened()..., modes), modes);
    // As in flushedResult().
    const bool flushes = modes.has(Modes::Ftz) && (narrowedTo<H>(2 * result).bits & 0x7FFF) < 2 * H::leastNormal;
    return {narrowedTo<H>(result).bits & (flushes ? 0x8000 : 0xFFFF)};
}

template <class H, bool pair, auto function, class... Values>
uint32_t eachHalf(Modes modes, Values... values)
{
    const uint32_t low = throughFloat<H, function>(modes, values...).bits;
    return pair ? low | throughFloat<H, function>(modes, (values >> 16)...).bits << 16 : low;
}

// clang-format off
float sum(float a, float b, Modes) { return a + b; }
float difference(float a, float b, Modes) { return a - b; }
float product(float a, float b, Modes) { return a * b; }
float negated(float a, Modes) { return -a; }
float magnitude(float a, Modes) { return std::abs(a); }
float powerOfTwo(float a, Modes) { return approximate::exp2(a); }
float hyperbolicTangent(float a, Modes) { return approximate::tanh(a); }
// clang-format on

float productAndSum(float a, float b, float c, Modes modes)
{
    return fusedMultiplyAdd(modes.has(Modes::NegateProduct) ? -a : a, b, modes.has(Modes::NegateAddend) ? -c : c,
                            Modes::Odd);
}

template <class H, bool pair>
struct Halves {
    // clang-format off
    template <auto function> static uint32_t unary(uint32_t a, Modes modes) { return eachHalf<H, pair, function>(modes, a); }
    template <auto function> static uint32_t binary(uint32_t a, uint32_t b, Modes modes) { return eachHalf<H, pair, function>(modes, a, b); }
    static uint32_t fused(uint32_t a, uint32_t b, uint32_t c, Modes modes) { return eachHalf<H, pair, productAndSum>(modes, a, b, c); }
    // clang-format on

    static Decoded decode(Form &form, Type type)
    {
        const auto ofOne = [&](const Functions &functions) { return operation(functions, type, {type}); };
        const auto ofTwo = [&](const Functions &functions) { return operation(functions, type, {type, type}); };
        const uint32_t modes = form.takeModes(Modes::Ftz | Modes::Sat | Modes::Relu | Modes::KeepNan | Modes::XorSign |
                                              Modes::NegateProduct | Modes::NegateAddend);
        if (Modes{modes}.rounding() != Modes::Nearest)
            return {};
        if (form.is("fma"))
            return operation(vectorisedFor<fused, 0>(modes), type, {type, type, type});
        if (form.is("add"))
            return ofTwo(vectorisedFor<binary<sum>, 0>(modes));
        if (form.is("sub"))
            return ofTwo(vectorisedFor<binary<difference>, 0>(modes));
        if (form.is("mul"))
            return ofTwo(vectorisedFor<binary<product>, 0>(modes));
        if (form.is("min"))
            return ofTwo(vectorisedFor<binary<extreme<float, false>>, 0>(modes));
        if (form.is("max"))
            return ofTwo(vectorisedFor<binary<extreme<float, true>>, 0>(modes));
        if (form.is("neg"))
            return ofOne(vectorisedFor<unary<negated>, 0>(modes));
        if (form.is("abs"))
            return ofOne(vectorisedFor<unary<magnitude>, 0>(modes));
        if (form.is("ex2") && form.take("approx"))
            return ofOne(scalar<unary<powerOfTwo>>(modes));
        if (form.is("tanh") && form.take("approx"))
            return ofOne(scalar<unary<hyperbolicTangent>>(modes));
        return {};
    }
};

} // namespace

Decoded decodeHalf(Form &form)
{
    switch (const Type type = form.type()) {
    case Type::F16: return Halves<Half, false>::decode(form, type);
    case Type::F16x2: return Halves<Half, true>::decode(form, type);
    case Type::BF16: return Halves<BFloat, false>::decode(form, type);
    case Type::BF16x2: return Halves<BFloat, true>::decode(form, type);
    default: return {};
    }
}

} // namespace wg::cpu::isa
