#include "core/cpu/isa/Vector.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace wg::cpu::isa {
namespace {

int32_t saturated(int64_t value)
{
    return int32_t(std::clamp<int64_t>(value, INT32_MIN, INT32_MAX));
}

// clang-format off
template <class T> T add(T a, T b) { return T(Wrapping<T>(a) + Wrapping<T>(b)); }
template <class T> T subtract(T a, T b) { return T(Wrapping<T>(a) - Wrapping<T>(b)); }
template <class T> T negate(T a) { return subtract(T{0}, a); }
template <class T> T absolute(T a) { return a < 0 ? negate(a) : a; }
template <class T> T minimum(T a, T b) { return b < a ? b : a; }
template <class T> T maximum(T a, T b) { return a < b ? b : a; }
template <class T> T addDistance(T a, T b, T c) { return add(subtract(maximum(a, b), minimum(a, b)), c); }
template <class T> T multiply(T a, T b) { return T(Wrapping<T>(a) * Wrapping<T>(b)); }
template <class T> Twice<T> multiplyWide(T a, T b) { return Twice<T>(a) * Twice<T>(b); }
template <class T> T multiplyHigh(T a, T b) { return T(multiplyWide(a, b) >> bitsOf<T>); }
template <class T> T multiplyAdd(T a, T b, T c) { return add(multiply(a, b), c); }
template <class T> T multiplyAddHigh(T a, T b, T c) { return add(multiplyHigh(a, b), c); }
template <class T> Twice<T> multiplyAddWide(T a, T b, Twice<T> c) { return add(multiplyWide(a, b), c); }
int32_t addSaturated(int32_t a, int32_t b) { return saturated(int64_t{a} + b); }
int32_t subtractSaturated(int32_t a, int32_t b) { return saturated(int64_t{a} - b); }
int32_t multiplyAddHighSaturated(int32_t a, int32_t b, int32_t c) { return addSaturated(multiplyHigh(a, b), c); }
// clang-format on

template <class T, unsigned shift>
T multiply24(T a, T b)
{
    const auto low24 = [](T value) { return T(T(uint32_t(value) << 8) >> 8); };
    return T(multiplyWide(low24(a), low24(b)) >> shift);
}

template <class T, unsigned shift>
T multiplyAdd24(T a, T b, T c, Modes modes)
{
    const T product = multiply24<T, shift>(a, b);
    return modes.has(Modes::Sat) ? T(addSaturated(product, c)) : add(product, c);
}

/// Processors divide doubles in vectors but not integers, and a double's quotient of 32-bit numbers truncates right.
template <class T>
T divide(T a, T b)
{
    // Dividing by 1 or -1 is the only way to a quotient that an int32_t cannot hold.
    const bool isUnit = Wrapping<T>(b) + std::is_signed_v<T> <= 1u + std::is_signed_v<T>;
    const T divisor = isUnit ? T{2} : b;
    T quotient;
    if constexpr (sizeof(T) == 8)
        quotient = a / divisor;
    else
        quotient = T(int32_t(double(a) / double(divisor)));
    const T ofUnit = b == 0 ? T(-1) : multiply(a, b);
    return isUnit ? ofUnit : quotient;
}

constexpr unsigned smallBits = 51;

/// A double's quotient is right for `smallBits` bits too. AVX2 converts no 64-bit integers, so they go through the
/// fraction of 2^52.
uint64_t divideSmall(uint64_t a, uint64_t b)
{
    constexpr double base = 0x1p52;
    constexpr auto baseBits = std::bit_cast<uint64_t>(base);
    const double ratio = (std::bit_cast<double>(baseBits | a) - base) / (std::bit_cast<double>(baseBits | b) - base);
    const double nearest = base + ratio;
    const uint64_t quotient = std::bit_cast<uint64_t>(nearest - base > ratio ? nearest - 1 : nearest) - baseBits;
    return b == 0 ? ~uint64_t{0} : quotient;
}

template <class T, auto quotient = divide<T>>
T remainder(T a, T b)
{
    const T rest = subtract(a, multiply(quotient(a, b), b));
    return b == 0 ? T(-1) : rest;
}

template <class T, auto meaning, auto shortcut>
Functions division()
{
    if constexpr (sizeof(T) == 8)
        return vectorisedWhileSmall<meaning, shortcut, smallBits>();
    else
        return vectorised<meaning>();
}

template <class T, unsigned bits>
int32_t field(uint32_t word, unsigned index)
{
    return int32_t(T(word << (32 - bits - index * bits)) >> (32 - bits));
}

template <class A, class B>
uint32_t dot4(uint32_t a, uint32_t b, uint32_t c)
{
    const auto term = [&](unsigned index) { return uint32_t(field<A, 8>(a, index) * field<B, 8>(b, index)); };
    return c + term(0) + term(1) + term(2) + term(3);
}

template <class A, class B, unsigned first>
uint32_t dot2(uint32_t a, uint32_t b, uint32_t c)
{
    const auto term = [&](unsigned index) { return uint32_t(field<A, 16>(a, index) * field<B, 8>(b, first + index)); };
    return c + term(0) + term(1);
}

template <class Pick>
Functions forWord(Type type, Pick pick)
{
    return type == Type::S32 ? pick(int32_t{}) : type == Type::U32 ? pick(uint32_t{}) : Functions{};
}

Decoded decodeMultiply(Form &form, Type type, bool adds)
{
    enum { Low, High, Wide };
    const int part = form.takeOneOf({"lo", "hi", "wide"});
    const Type result = part == Wide ? Type(uint8_t(type) + 1) : type;
    Functions functions = forInteger(type, [&]<class T>(T) -> Functions {
        if (part == Low)
            return adds ? hot<multiplyAdd<Signless<T>>>() : hot<multiply<Signless<T>>>();
        if (part == High)
            return adds ? scalar<multiplyAddHigh<T>>() : vectorised<multiplyHigh<T>>();
        if constexpr (sizeof(T) < 8)
            if (part == Wide)
                return adds ? vectorised<multiplyAddWide<T>>() : hot<multiplyWide<T>>();
        return {};
    });
    if (adds && part == High && type == Type::S32 && form.take("sat"))
        functions = scalar<multiplyAddHighSaturated>();
    return adds ? operation(functions, result, {type, type, result}) : operation(functions, result, {type, type});
}

Decoded decodeMultiply24(Form &form, Type type, bool adds)
{
    const int part = form.takeOneOf({"lo", "hi"});
    const Functions functions = forWord(type, [&]<class T>(T) -> Functions {
        if (part == 0)
            return adds ? vectorised<multiplyAdd24<T, 0>>() : vectorised<multiply24<T, 0>>();
        if (part == 1)
            return adds ? scalar<multiplyAdd24<T, 16>>(form.takeModes(Modes::Sat)) : scalar<multiply24<T, 16>>();
        return {};
    });
    return adds ? operation(functions, type, {type, type, type}) : operation(functions, type, {type, type});
}

Decoded decodeDot(Form &form)
{
    const Functions functions = forWord(form.type(0), [&]<class A>(A) {
        return forWord(form.type(1), [&]<class B>(B) {
            if (form.is("dp4a"))
                return vectorised<dot4<A, B>>();
            const int part = form.takeOneOf({"lo", "hi"});
            return part == 0 ? scalar<dot2<A, B, 0>>() : part == 1 ? scalar<dot2<A, B, 2>>() : Functions{};
        });
    });
    return operation(functions, Type::B32, {Type::B32, Type::B32, Type::B32});
}

} // namespace

Decoded decodeInteger(Form &form)
{
    const Type type = form.type();
    if (type < Type::U8 || type > Type::S64)
        return {};
    const auto unary = [&](auto pick) { return operation(forInteger(type, pick), type, {type}); };
    const auto binary = [&](auto pick) { return operation(forInteger(type, pick), type, {type, type}); };

    if ((form.is("add") || form.is("sub")) && type == Type::S32 && form.take("sat"))
        return operation(form.is("add") ? scalar<addSaturated>() : scalar<subtractSaturated>(), type, {type, type});
    if (form.is("add"))
        return binary([]<class T>(T) { return hot<add<Signless<T>>>(); });
    if (form.is("sub"))
        return binary([]<class T>(T) { return hot<subtract<Signless<T>>>(); });
    if (form.is("mul") || form.is("mad"))
        return decodeMultiply(form, type, form.is("mad"));
    if (form.is("div"))
        return binary([]<class T>(T) { return division<T, divide<T>, divideSmall>(); });
    if (form.is("rem"))
        return binary([]<class T>(T) { return division<T, remainder<T>, remainder<uint64_t, divideSmall>>(); });
    if (form.is("min"))
        return binary([]<class T>(T) { return vectorised<minimum<T>>(); });
    if (form.is("max"))
        return binary([]<class T>(T) { return vectorised<maximum<T>>(); });
    if (form.is("neg") && ptx::isSigned(type))
        return unary([]<class T>(T) { return vectorised<negate<std::make_signed_t<T>>>(); });
    if (form.is("abs") && ptx::isSigned(type))
        return unary([]<class T>(T) { return vectorised<absolute<std::make_signed_t<T>>>(); });
    if (form.is("sad"))
        return operation(forInteger(type,
                                    []<class T>(T) {
                                        if constexpr (sizeof(T) == 4)
                                            return vectorised<addDistance<T>>();
                                        else
                                            return scalar<addDistance<T>>();
                                    }),
                         type, {type, type, type});
    if (form.is("mul24") || form.is("mad24"))
        return decodeMultiply24(form, type, form.is("mad24"));
    if (form.is("dp4a") || form.is("dp2a"))
        return decodeDot(form);
    return {};
}

} // namespace wg::cpu::isa
