#include "core/cpu/isa/Real.h"
#include "core/cpu/isa/Vector.h"

#include <algorithm>

namespace wg::cpu::isa {
namespace {

template <class T>
T wholeNumber(T value, Modes::Rounding rounding)
{
    switch (rounding) {
    case Modes::Zero: return std::trunc(value);
    case Modes::Down: return std::floor(value);
    case Modes::Up: return std::ceil(value);
    default: return std::rint(value);
    }
}

template <class To, class From>
To integerOfReal(From value, Modes::Rounding rounding)
{
    using Limits = std::numeric_limits<To>;
    constexpr From limit = From((Limits::max() >> 1) + 1) * 2;
    constexpr auto lowest = From(Limits::min());
    constexpr To ofNan = sizeof(To) == 8 || sizeof(From) == 8 ? To(To{1} << (bitsOf<To> - 1)) : 0;
    // The cast rounds toward zero by itself.
    const From whole = rounding == Modes::Zero ? value : wholeNumber(value, rounding);
    const From raised = whole > lowest ? whole : lowest;
    const auto inRange = To(raised < limit ? raised : 0);
    const To result = raised < limit ? inRange : Limits::max();
    return std::isnan(value) ? ofNan : result;
}

template <class To, class From>
To realOfInteger(From value, Modes::Rounding rounding)
{
    const auto nearest = To(value);
    if (rounding == Modes::Nearest)
        return nearest;
    using Exact = std::conditional_t<sizeof(From) == 8, Int128, double>;
    return rounded(nearest, Exact(value) < Exact(nearest), Exact(value) > Exact(nearest), rounding);
}

template <class To, class From>
To convert(From value, Modes modes)
{
    const Modes::Rounding rounding = modes.rounding();
    if constexpr (HalfFormat<From>) {
        // Widening keeps a NaN's bits only where it is a shift.
        if (std::is_same_v<From, BFloat> && std::is_same_v<To, float> && modes.bits == 0)
            return fromLane<To>(toLane(value.widened()));
        if constexpr (std::is_same_v<To, float>)
            return finished(value.widened(), modes);
        else
            return convert<To>(value.widened(), modes);
    } else if constexpr (HalfFormat<To>) {
        float single;
        if constexpr (std::is_same_v<From, float>)
            single = modes.has(Modes::Integral) ? wholeNumber(value, rounding) : value;
        else
            single = convert<float>(value, {Modes::Odd});
        if (std::is_same_v<From, double> && std::isnan(single) && !modes.has(Modes::Sat))
            return {(toLane(single) >> 16 & 0x8000) | (toLane(single) >> 13 & 0x7FFF)};
        const To result = narrowedTo<To>(clamped(single, modes), rounding);
        return {result.bits - (modes.has(Modes::SatFinite) && (result.bits & 0x7FFF) == To::infinity)};
    } else if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
        using Limits = std::numeric_limits<To>;
        return modes.has(Modes::Sat) ? To(std::clamp<Int128>(value, Limits::min(), Limits::max())) : To(value);
    } else if constexpr (std::is_integral_v<From>) {
        return clamped(realOfInteger<To>(value, rounding), modes);
    } else if constexpr (std::is_integral_v<To>) {
        return integerOfReal<To>(flushed(value, modes), rounding);
    } else if constexpr (std::is_same_v<To, From>) {
        if (modes.bits == 0)
            return value;
        value = flushed(value, modes);
        return finished(unlessNan(value, modes.has(Modes::Integral) ? wholeNumber(value, rounding) : value), modes);
    } else if constexpr (sizeof(To) < sizeof(From)) {
        return clamped(flushedResult(narrowed(value, rounding), narrowed(2 * value, rounding), modes), modes);
    } else {
        return clamped(To{modes.has(Modes::Ftz) ? finished(flushed(value, modes)) : value}, modes);
    }
}

template <class H>
uint32_t convertPair(float high, float low, Modes modes)
{
    return convert<H>(high, modes).bits << 16 | convert<H>(low, modes).bits;
}

uint32_t tensorFloat(float value, Modes modes)
{
    constexpr uint32_t kept = 0xFFFFE000;
    const uint32_t bits = (toLane(value) + (std::isfinite(value) ? 0x1000 : 0)) & kept;
    return modes.has(Modes::SatFinite) && !std::isfinite(fromLane<float>(bits)) ? bits - 0x2000 : bits;
}

/// The variant is the fields' width, plus 1 if they are signed.
uint32_t packSaturated(int32_t a, int32_t b, uint32_t rest, Modes modes)
{
    const uint32_t bits = modes.bits & ~1u;
    const int32_t lowest = modes.bits & 1 ? -(1 << (bits - 1)) : 0;
    const int32_t mask = (1 << bits) - 1;
    const auto field = [&](int32_t value) { return uint32_t(std::clamp(value, lowest, lowest + mask) & mask); };
    return (rest << bits | field(a)) << bits | field(b);
}

uint32_t packSaturatedPair(int32_t a, int32_t b, Modes modes)
{
    return packSaturated(a, b, 0, modes);
}

template <class To, class From>
Functions conversion(uint32_t modes)
{
    constexpr uint32_t whole = Modes::Integral;
    constexpr uint32_t ftz = Modes::Ftz;
    constexpr bool toInteger = std::is_integral_v<To>;
    constexpr bool fromInteger = std::is_integral_v<From>;
    constexpr auto meaning = convert<To, From>;
    if constexpr (toInteger && fromInteger) {
        using Read = std::conditional_t<sizeof(From) < sizeof(To), From, Lane<From>>;
        return modes ? scalar<meaning>(modes) : vectorised<convert<Signless<To>, Read>>();
    } else if constexpr (HalfFormat<To> || HalfFormat<From>) {
        if constexpr (std::is_same_v<To, float> || std::is_same_v<From, float> || std::is_same_v<From, int32_t>)
            return vectorisedFor<meaning, 0>(modes);
        else
            return scalar<meaning>(modes);
    } else if constexpr (toInteger && sizeof(To) == 4 && std::is_same_v<From, float>) {
        return vectorisedFor<meaning, whole, whole | Modes::Zero, whole | Modes::Down, whole | Modes::Up, whole | ftz,
                             whole | ftz | Modes::Zero, whole | ftz | Modes::Down>(modes);
    } else if constexpr (toInteger && sizeof(To) >= 4) {
        return vectorisedFor<meaning, whole, whole | Modes::Zero>(modes);
    } else if constexpr (toInteger) {
        return vectorisedFor<meaning, whole | Modes::Zero>(modes);
    } else if constexpr (std::is_same_v<To, float> && std::is_same_v<From, float>) {
        return vectorisedFor<meaning, whole, whole | Modes::Zero, whole | Modes::Down, whole | Modes::Up, Modes::Sat,
                             ftz, ftz | Modes::Sat, ftz | whole, ftz | whole | Modes::Zero, ftz | whole | Modes::Down,
                             ftz | whole | Modes::Up>(modes);
    } else if constexpr (std::is_same_v<To, From>) {
        return vectorisedFor<meaning, whole, whole | Modes::Zero, whole | Modes::Down, whole | Modes::Up>(modes);
    } else if constexpr (std::is_same_v<To, float> && std::is_same_v<From, int32_t>) {
        return vectorisedFor<meaning, 0, Modes::Zero, Modes::Down, Modes::Up>(modes);
    } else if constexpr (fromInteger) {
        return vectorisedFor<meaning, 0>(modes);
    } else {
        return vectorisedFor<meaning, 0, ftz>(modes);
    }
}

template <class Pick>
Functions forNumber(Type type, Pick pick)
{
    switch (type) {
    case Type::S8: return pick(int8_t{});
    case Type::U8: return pick(uint8_t{});
    case Type::F16: return pick(Half{});
    case Type::BF16: return pick(BFloat{});
    case Type::F32: return pick(float{});
    case Type::F64: return pick(double{});
    default: return forInteger(type, pick);
    }
}

Decoded decodePack(Form &form)
{
    const int tiny = form.takeOneOf({"u2", "s2", "u4", "s4"});
    const Type field = form.type();
    const uint32_t variant = tiny >= 0 ? tiny + 2 : ptx::byteSize(field) * 8 + ptx::isSigned(field);
    if (!form.take("sat") || variant < 2 || variant > 17)
        return {};
    return variant >= 16 ? operation(scalar<packSaturatedPair>(variant), Type::U32, {Type::S32, Type::S32})
                         : operation(scalar<packSaturated>(variant), Type::U32, {Type::S32, Type::S32, Type::B32});
}

} // namespace

Decoded decodeConvert(Form &form)
{
    if (!form.is("cvt"))
        return {};
    if (form.take("pack"))
        return decodePack(form);
    const Type to = form.type(0);
    const Type from = form.type(1);
    uint32_t modes = form.takeModes(Modes::Ftz | Modes::Sat | Modes::Relu | Modes::SatFinite);
    if (const int rounding = form.takeOneOf({"rni", "rzi", "rmi", "rpi"}); rounding >= 0)
        modes |= rounding | Modes::Integral;

    if (to == Type::TF32)
        return form.take("rna") ? operation(vectorisedFor<tensorFloat, 0>(modes), Type::B32, {from}) : Decoded{};
    if (to == Type::F16x2 && from == Type::F32)
        return operation(vectorisedFor<convertPair<Half>, 0>(modes), to, {from, from});
    if (to == Type::BF16x2 && from == Type::F32)
        return operation(vectorisedFor<convertPair<BFloat>, 0>(modes), to, {from, from});
    const Functions functions = forNumber(to, [&]<class To>(To) {
        return forNumber(from, [&]<class From>(From) { return conversion<To, From>(modes); });
    });
    return operation(functions, to, {from});
}

} // namespace wg::cpu::isa
