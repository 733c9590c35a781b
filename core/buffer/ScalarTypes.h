#pragma once

#include "core/buffer/Element.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

// A C++ type for each Scalar, for loops that must not switch per element.

namespace wg::buffer {

/// A 16-bit IEEE-style float. It converts from double in one rounding, and the same way on every machine.
template <int mantissaBits>
struct SmallFloat {
    static constexpr int bias = (1 << (14 - mantissaBits)) - 1;
    static constexpr int infinity = (2 * bias + 1) << mantissaBits;

    uint16_t bits;

    static double powerOfTwo(int exponent) { return std::bit_cast<double>(uint64_t(exponent + 1023) << 52); }

    static SmallFloat nearest(double value)
    {
        if (std::isnan(value))
            return {0x7fff};
        const int sign = int(std::bit_cast<uint64_t>(value) >> 63) << 15;
        const double size = std::abs(value);
        const int exponent = std::max(int(std::bit_cast<uint64_t>(size) >> 52) - 1023, 1 - bias);
        if (exponent > bias)
            return {uint16_t(sign | infinity)};
        // Adding 2^52 rounds to an integer, ties to even. A carry runs on into the exponent, as it should.
        const int mantissa = int(size * powerOfTwo(mantissaBits - exponent) + 0x1p52 - 0x1p52);
        return {uint16_t(sign | (((exponent + bias - 1) << mantissaBits) + mantissa))};
    }

    explicit operator double() const
    {
        const int size = bits & 0x7fff;
        const int exponent = std::max(size >> mantissaBits, 1);
        double value = (size - ((exponent - 1) << mantissaBits)) * powerOfTwo(exponent - bias - mantissaBits);
        if (size >= infinity)
            value = size == infinity ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
        return std::bit_cast<double>(std::bit_cast<uint64_t>(value) | uint64_t(bits >> 15) << 63);
    }
};

using Half = SmallFloat<10>;
using BFloat16 = SmallFloat<7>;

/// A kernel can leave any byte in a bool, and the user should see which.
enum class Boolean : uint8_t {};

template <class T>
inline constexpr bool isReal = std::is_floating_point_v<T> || std::is_class_v<T>;

/// Calls `function` with a value of the scalar's type.
template <class Function>
auto withType(Scalar scalar, Function &&function)
{
    switch (scalar) {
    case Scalar::Bool: return function(Boolean{});
    case Scalar::I8: return function(int8_t{});
    case Scalar::U8: return function(uint8_t{});
    case Scalar::I16: return function(int16_t{});
    case Scalar::U16: return function(uint16_t{});
    case Scalar::I32: return function(int32_t{});
    case Scalar::U32: return function(uint32_t{});
    case Scalar::I64: return function(int64_t{});
    case Scalar::U64: return function(uint64_t{});
    case Scalar::F16: return function(Half{});
    case Scalar::BF16: return function(BFloat16{});
    case Scalar::F32: return function(float{});
    default: return function(double{});
    }
}

template <class T>
T loadAs(const std::byte *from)
{
    T value;
    std::memcpy(&value, from, sizeof(T));
    return value;
}

/// The alternative of Number that holds a T.
template <class T>
auto widen(T value)
{
    if constexpr (isReal<T>)
        return double(value);
    else if constexpr (std::is_same_v<T, uint64_t>)
        return value;
    else
        return int64_t(value);
}

/// The conversion that `store` describes.
template <class T, class From>
T narrow(From value)
{
    if constexpr (std::is_class_v<T>) {
        return T::nearest(double(value));
    } else if constexpr (std::is_same_v<T, Boolean>) {
        return Boolean(value != 0);
    } else if constexpr (std::is_integral_v<T> && std::is_floating_point_v<From>) {
        using Limits = std::numeric_limits<T>;
        if (std::isnan(value))
            return 0;
        return value <= From(Limits::min()) ? Limits::min() : value >= From(Limits::max()) ? Limits::max() : T(value);
    } else {
        return T(value);
    }
}

/// Writes `count` numbers, `stride` bytes apart; `valueAt(i)` gives each.
template <class Function>
void storeEach(Scalar scalar, std::byte *to, size_t stride, size_t count, Function valueAt)
{
    withType(scalar, [=]<class T>(T) {
        for (size_t i = 0; i < count; ++i) {
            const T value = narrow<T>(valueAt(i));
            std::memcpy(to + i * stride, &value, sizeof(T));
        }
    });
}

} // namespace wg::buffer
