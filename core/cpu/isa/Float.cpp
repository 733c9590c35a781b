#include "core/cpu/isa/Approximate.h"
#include "core/cpu/isa/Vector.h"

namespace wg::cpu::isa {
namespace {

constexpr uint32_t ftz = Modes::Ftz;

/// For processors that cannot fuse.
template <class T>
T softFused(T a, T b, T c, Modes::Rounding rounding)
{
    if constexpr (sizeof(T) == 8)
        return softFusedMultiplyAdd(a, b, c, rounding);
    else
        return narrowed(softFusedMultiplyAdd(a, b, c, rounding == Modes::Nearest ? Modes::Odd : rounding), rounding);
}

template <class T, T (*fuse)(T, T, T, Modes::Rounding) = fusedMultiplyAdd>
T multiplyAdd(T a, T b, T c, Modes modes)
{
    a = flushed(modes.has(Modes::NegateProduct) ? -a : a, modes);
    b = flushed(b, modes);
    c = flushed(modes.has(Modes::NegateAddend) ? -c : c, modes);
    const T result = fuse(a, b, c, modes.rounding());
    const T doubled = modes.has(Modes::Ftz) ? fuse(a + a, b, c + c, modes.rounding()) : result;
    return finished(flushedResult(result, doubled, modes), modes);
}

template <class T, int sign>
T add(T a, T b, Modes modes)
{
    if (modes.rounding() != Modes::Nearest)
        return multiplyAdd(b, T{sign}, a, modes);
    a = flushed(a, modes);
    b = flushed(b, modes);
    return finished(flushed(sign > 0 ? a + b : a - b, modes), modes);
}

template <class T>
T multiply(T a, T b, Modes modes)
{
    // The addend is the zero that changes no zero's sign.
    if (modes.rounding() != Modes::Nearest)
        return multiplyAdd(a, b, modes.rounding() == Modes::Down ? T{0} : -T{0}, modes);
    a = flushed(a, modes);
    b = flushed(b, modes);
    return finished(flushedResult(a * b, (a + a) * b, modes), modes);
}

/// Rounds a quotient or a root, given that its exact value times `factor` is `product`.
template <class T>
T roundedFactor(T nearest, T factor, T product, Modes::Rounding rounding)
{
    if (rounding == Modes::Nearest)
        return nearest;
    const double shortfall = softFusedMultiplyAdd(-nearest, factor, product, Modes::Odd) * std::copysign(1.0, factor);
    return rounded(nearest, shortfall<0, shortfall> 0, rounding);
}

template <class T>
T divide(T a, T b, Modes modes)
{
    a = flushed(a, modes);
    b = flushed(b, modes);
    const auto quotientOf = [&](T dividend) { return roundedFactor(dividend / b, b, dividend, modes.rounding()); };
    const T quotient = quotientOf(a);
    return finished(flushedResult(quotient, modes.has(Modes::Ftz) ? quotientOf(a + a) : quotient, modes));
}

/// Within the error that the approximate forms are allowed, and with one division.
float divideLoosely(float a, float b, Modes modes)
{
    return finished(flushed(flushed(a, modes) / flushed(b, modes), modes));
}

/// The ISA has it multiply by a reciprocal that is zero for the largest divisors.
float divideFast(float a, float b, Modes modes)
{
    const float infinity = std::numeric_limits<float>::infinity();
    return divideLoosely(a, std::abs(b) > 0x1p126f ? std::copysign(infinity, b) : b, modes);
}

template <class T>
T reciprocal(T a, Modes modes)
{
    a = flushed(a, modes);
    return finished(flushed(roundedFactor(1 / a, a, T{1}, modes.rounding()), modes));
}

template <class T>
T root(T a, Modes modes)
{
    a = flushed(a, modes);
    const T nearest = std::sqrt(a);
    return finished(roundedFactor(nearest, nearest, a, modes.rounding()));
}

template <class T>
T reciprocalRoot(T a, Modes modes)
{
    return finished(1 / std::sqrt(flushed(a, modes)));
}

/// The .approx.ftz.f64 forms read and write only the upper word.
template <double (*exact)(double, Modes)>
double ofUpperWord(double a)
{
    const auto upper = [](double value) {
        const uint64_t kept = std::abs(value) < 0x1p-1022 ? signBit<double> : 0xFFFFFFFF00000000;
        return fromLane<double>(toLane(value) & kept);
    };
    const double result = exact(upper(a), {});
    return std::isnan(result) ? fromLane<double>(uint64_t{floatNan} << 32) : upper(result);
}

template <float (*function)(float)>
float approximated(float a, Modes modes)
{
    return finished(flushed(function(flushed(a, modes)), modes));
}

/// A subnormal exponent gives 1, flushed or not.
float powerOfTwo(float a, Modes modes)
{
    return finished(flushed(approximate::exp2(a), modes));
}

// clang-format off
template <class T> T negate(T a, Modes modes) { return finished(unlessNan(a, -flushed(a, modes))); }
template <class T> T absolute(T a, Modes modes) { return finished(unlessNan(a, std::abs(flushed(a, modes)))); }
template <class T> T withSignOf(T a, T b) { return std::copysign(b, a); }
// clang-format on

template <class T>
bool isOfClass(T a, Modes modes)
{
    // In the order of the modifiers. The ISA counts zeros as normal.
    const bool subnormal = std::fpclassify(a) == FP_SUBNORMAL;
    const bool answers[] = {
        std::isfinite(a), std::isinf(a), !std::isnan(a), std::isnan(a), std::isfinite(a) && !subnormal, subnormal};
    return answers[modes.bits];
}

template <auto meaning>
constexpr bool hasFtz = sizeof(typename Meaning<meaning>::Output) == 4;

template <auto meaning>
Functions withOrWithoutFtz(uint32_t modes)
{
    return vectorisedFor < meaning, 0, hasFtz<meaning> ? ftz : 0 > (modes);
}

template <auto meaning>
Functions inEveryRounding(uint32_t modes)
{
    const Modes::Rounding rounding = Modes{modes}.rounding();
    const uint32_t flags = modes - rounding;
    if (rounding == Modes::Nearest || (flags != 0 && flags != ftz))
        return withOrWithoutFtz<meaning>(modes);
    return flags ? directed < meaning, hasFtz<meaning> ? ftz : 0 > (rounding) : directed<meaning, 0>(rounding);
}

template <auto meaning>
Functions arithmetic(uint32_t modes)
{
    return modes == 0 ? hot<meaning>() : inEveryRounding<meaning>(modes);
}

template <class T>
Functions fused(uint32_t modes)
{
    if (!hasFusedMultiplyAdd())
        return scalar<multiplyAdd<T, softFused<T>>>(modes);
    if (modes == Modes::NegateProduct)
        return hot<multiplyAdd<T>, Modes::NegateProduct>();
    if (modes == Modes::NegateAddend)
        return hot<multiplyAdd<T>, Modes::NegateAddend>();
    if (sizeof(T) == 4 && modes & (Modes::Sat | Modes::NegateProduct | Modes::NegateAddend))
        return vectorisedFor<multiplyAdd<float>, Modes::Sat, ftz | Modes::NegateProduct, ftz | Modes::NegateAddend>(
            modes);
    return arithmetic<multiplyAdd<T>>(modes);
}

Functions approximateFloat(Form &form, uint32_t modes)
{
    if (form.is("ex2"))
        return withOrWithoutFtz<powerOfTwo>(modes);
    if (form.is("lg2"))
        return withOrWithoutFtz<approximated<approximate::log2>>(modes);
    if (form.is("sin"))
        return vectorised<approximated<approximate::sin>, ftz>();
    if (form.is("cos"))
        return vectorised<approximated<approximate::cos>>();
    if (form.is("tanh"))
        return vectorised<approximated<approximate::tanh>>();
    return {};
}

template <class T>
Decoded decodeReal(Form &form, Type type)
{
    const auto unary = [&](const Functions &functions) { return operation(functions, type, {type}); };
    const auto binary = [&](const Functions &functions) { return operation(functions, type, {type, type}); };

    if (form.is("fma") || form.is("mad"))
        return operation(fused<T>(form.takeModes(ftz | Modes::Sat | Modes::NegateProduct | Modes::NegateAddend)), type,
                         {type, type, type});
    if (form.is("add"))
        return binary(arithmetic<add<T, 1>>(form.takeModes(ftz | Modes::Sat)));
    if (form.is("sub"))
        return binary(arithmetic<add<T, -1>>(form.takeModes(ftz | Modes::Sat)));
    if (form.is("mul"))
        return binary(arithmetic<multiply<T>>(form.takeModes(ftz | Modes::Sat)));
    if (form.is("min") || form.is("max")) {
        const uint32_t modes = form.takeModes(ftz | Modes::KeepNan | Modes::XorSign);
        return binary(form.is("min") ? withOrWithoutFtz<extreme<T, false>>(modes)
                                     : withOrWithoutFtz<extreme<T, true>>(modes));
    }
    if (form.is("copysign"))
        return binary(vectorised<withSignOf<T>>());
    if (form.is("testp")) {
        const int kind = form.takeOneOf({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
        return kind < 0 ? Decoded{} : operation(scalar<isOfClass<T>>(kind), Type::Pred, {type});
    }

    const uint32_t modes = form.takeModes(ftz);
    if (form.is("neg"))
        return unary(withOrWithoutFtz<negate<T>>(modes));
    if (form.is("abs"))
        return unary(withOrWithoutFtz<absolute<T>>(modes));
    const bool approximates = form.take("approx");
    if (sizeof(T) == 8 && approximates && modes == ftz)
        return unary(form.is("rcp")     ? vectorised<ofUpperWord<reciprocal<double>>>()
                     : form.is("rsqrt") ? vectorised<ofUpperWord<reciprocalRoot<double>>>()
                                        : Functions{});
    if (form.is("div") && sizeof(T) == 4 && (approximates || form.take("full")))
        return binary(approximates ? withOrWithoutFtz<divideFast>(modes) : withOrWithoutFtz<divideLoosely>(modes));
    if (form.is("div"))
        return binary(inEveryRounding<divide<T>>(modes));
    if (form.is("rcp"))
        return unary(inEveryRounding<reciprocal<T>>(modes));
    if (form.is("sqrt"))
        return unary(inEveryRounding<root<T>>(modes));
    if (form.is("rsqrt"))
        return unary(withOrWithoutFtz<reciprocalRoot<T>>(modes));
    return sizeof(T) == 4 ? unary(approximateFloat(form, modes)) : Decoded{};
}

} // namespace

Decoded decodeFloat(Form &form)
{
    const Type type = form.type();
    return type == Type::F32   ? decodeReal<float>(form, type)
           : type == Type::F64 ? decodeReal<double>(form, type)
                               : Decoded{};
}

} // namespace wg::cpu::isa
