#include "core/lab/Arithmetic.h"

#include "core/base/Phrase.h"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <numbers>

namespace wg::lab {
namespace {

using buffer::Scalar;

template <class T, class Format>
T readDigits(std::string_view literal, std::string_view digits, Format format)
{
    T value{};
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, format);
    if (error == std::errc::result_out_of_range)
        throw Error(phrase("`{}` is out of range", literal));
    if (error != std::errc() || end != digits.data() + digits.size())
        throw Error(phrase("`{}` is not a number", literal));
    return value;
}

Value readCharacter(std::string_view text)
{
    if (text.size() == 3)
        return {int64_t{text[1]}, Scalar::I32};
    const size_t escape = text.size() == 4 && text[1] == '\\' ? std::string_view("0nrt\\'\"").find(text[2]) : text.npos;
    if (escape == text.npos)
        throw Error(phrase("{} is not one character; a path takes double quotes", text));
    return {int64_t{"\0\n\r\t\\'\""[escape]}, Scalar::I32};
}

template <class T>
std::optional<bool> applyComparison(std::string_view op, T a, T b)
{
    if (op == "<" || op == ">")
        return op == "<" ? a < b : a > b;
    if (op == "<=" || op == ">=")
        return op == "<=" ? a <= b : a >= b;
    if (op == "==" || op == "!=")
        return (a == b) == (op == "==");
    return {};
}

template <class T>
T applyArithmetic(std::string_view op, T a, T b)
{
    if constexpr (std::is_floating_point_v<T>) {
        if (std::string_view("+-*/").find(op) == op.npos)
            throw Error(phrase("`{}` needs integers; cast with `(int)`", op));
        return op == "+" ? a + b : op == "-" ? a - b : op == "*" ? a * b : a / b;
    } else {
        if (op == "&" || op == "|" || op == "^")
            return op == "&" ? a & b : op == "|" ? a | b : a ^ b;
        if (op == ">>")
            return a >> b;
        if ((op == "/" || op == "%") && b == 0)
            throw Error(phrase("division by zero"));
        const auto x = uint64_t(a);
        const auto y = uint64_t(b);
        if (op == "%")
            return std::is_signed_v<T> && b == T(-1) ? 0 : a % b;
        const bool negates = std::is_signed_v<T> && b == T(-1);
        const auto result = T(op == "+"    ? x + y
                              : op == "-"  ? x - y
                              : op == "*"  ? x * y
                              : op == "<<" ? x << y
                              : negates    ? 0 - x
                                           : uint64_t(a / b));
        // A result that wrapped is a multiple of 2^64 from the true one, far more than rounding can explain.
        const double truth = op == "<<" ? std::ldexp(double(a), int(b)) : applyArithmetic(op, double(a), double(b));
        if (std::is_signed_v<T> && std::abs(truth - double(result)) > 0x1p63)
            throw Error(phrase("the result does not fit in 64 bits"));
        return result;
    }
}

} // namespace

Value readLiteral(std::string_view text)
{
    if (text.starts_with('\''))
        return readCharacter(text);
    std::string digits;
    for (const char c : text) {
        if (c != '\'')
            digits += c >= 'A' && c <= 'Z' ? char(c | 32) : c;
    }
    const int base = digits.starts_with("0x") ? 16 : digits.starts_with("0b") ? 2 : digits.starts_with('0') ? 8 : 10;
    if (base == 16 || base == 2)
        digits.erase(0, 2);
    if (digits.find_first_of(base == 16 ? ".p" : ".e") != digits.npos) {
        const bool isSingle = digits.ends_with('f');
        if (isSingle || digits.ends_with('l'))
            digits.pop_back();
        const auto format = base == 16 ? std::chars_format::hex : std::chars_format::general;
        return isSingle ? Value{double(readDigits<float>(text, digits, format)), Scalar::F32}
                        : Value{readDigits<double>(text, digits, format), Scalar::F64};
    }
    const std::string suffix = digits.substr(digits.find_last_not_of("ul") + 1);
    digits.resize(digits.size() - suffix.size());
    const auto value = readDigits<uint64_t>(text, digits, base);
    const bool isUnsigned = suffix.find('u') != suffix.npos;
    const bool isShort = suffix.find('l') == suffix.npos;
    if (isShort && !isUnsigned && value <= INT32_MAX)
        return convert({value}, Scalar::I32);
    if (isShort && (isUnsigned || base != 10) && value <= UINT32_MAX)
        return convert({value}, Scalar::U32);
    return convert({value}, isUnsigned || value > INT64_MAX ? Scalar::U64 : Scalar::I64);
}

std::string writeLiteral(const Value &value)
{
    const double real = buffer::toDouble(value.number);
    std::string text = value.type == Scalar::F32 ? fmt::format("{}", float(real)) : buffer::format(value.number);
    if (isFloat(value.type)) {
        const char *suffix = value.type == Scalar::F32 ? "f" : "";
        if (!std::isfinite(real))
            return fmt::format("({}.0{} / 0.0f)", std::isnan(real) ? 0 : real > 0 ? 1 : -1, suffix);
        text += text.find_first_of(".e") == text.npos ? ".0" : "";
        text += suffix;
    } else if (value.number == buffer::Number(INT64_MIN)) {
        return "(-9223372036854775807 - 1)";
    } else {
        text += value.type == Scalar::U32   ? "u"
                : value.type == Scalar::U64 ? "ull"
                : value.type == Scalar::I64 ? "ll"
                                            : "";
    }
    return text.starts_with('-') ? fmt::format("({})", text) : text;
}

Value convert(const Value &value, Scalar type)
{
    std::byte bytes[8];
    buffer::store(type, bytes, value.number);
    return {buffer::load(type, bytes), type};
}

Scalar commonType(const Value &a, const Value &b)
{
    const Scalar type = std::max({a.type, b.type, Scalar::I32});
    return isFloat(type) ? std::max(type, Scalar::F32) : type;
}

Value applyOperator(std::string_view op, const Value &left, const Value &right)
{
    const bool isShift = op == "<<" || op == ">>";
    const Scalar type = isShift && !isFloat(right.type) ? commonType(left, left) : commonType(left, right);
    if (const double count = buffer::toDouble(right.number); isShift && (count < 0 || count > 63))
        throw Error(phrase("a shift by {} is outside 0 to 63", count));
    const auto apply = [&]<class T>(T a) -> Value {
        const T b = std::get<T>(convert(right, type).number);
        if (const std::optional<bool> holds = applyComparison(op, a, b))
            return {int64_t{*holds}, Scalar::Bool};
        return convert({applyArithmetic(op, a, b)}, type);
    };
    return std::visit(apply, convert(left, type).number);
}

Value wholeValue(int64_t number)
{
    return {number, buffer::Scalar::I32};
}

Value applyFunction(std::string_view name, const Value &a, const Value &b)
{
    const double x = buffer::toDouble(a.number);
    const double y = buffer::toDouble(b.number);
    if (name == "min" || name == "max")
        return convert(isTrue(applyOperator(name == "min" ? "<" : ">", a, b)) ? a : b, commonType(a, b));
    if (name == "abs")
        return x < 0 ? applyOperator("*", a, wholeValue(-1)) : a;
    if (name != "ceil_div")
        return {name == "ceil"    ? std::ceil(x)
                : name == "floor" ? std::floor(x)
                : name == "sqrt"  ? std::sqrt(x)
                                  : std::log2(x),
                buffer::Scalar::F64};
    if (y == 0)
        throw Error(phrase("division by zero"));
    if (isFloat(commonType(a, b)))
        return convert({std::ceil(x / y)}, buffer::Scalar::I64);
    return applyOperator("+", applyOperator("/", a, b),
                         wholeValue(isTrue(applyOperator("%", a, b)) && (x < 0) == (y < 0)));
}

bool isTrue(const Value &value)
{
    return buffer::toDouble(value.number) != 0;
}

std::optional<Value> standardConstant(std::string_view name)
{
    static const std::map<std::string_view, Value> constants = {
        {"true", {int64_t{1}, Scalar::Bool}},
        {"false", {int64_t{0}, Scalar::Bool}},
        {"warpSize", {int64_t{32}, Scalar::I32}},
        {"INT_MAX", {int64_t{INT32_MAX}, Scalar::I32}},
        {"INT_MIN", {int64_t{INT32_MIN}, Scalar::I32}},
        {"UINT_MAX", {int64_t{UINT32_MAX}, Scalar::U32}},
        {"FLT_MAX", {double{FLT_MAX}, Scalar::F32}},
        {"FLT_MIN", {double{FLT_MIN}, Scalar::F32}},
        {"FLT_EPSILON", {double{FLT_EPSILON}, Scalar::F32}},
        {"DBL_MAX", {DBL_MAX, Scalar::F64}},
        {"DBL_EPSILON", {DBL_EPSILON, Scalar::F64}},
        {"INFINITY", {HUGE_VAL, Scalar::F32}},
        {"NAN", {double{NAN}, Scalar::F32}},
        {"M_PI", {std::numbers::pi, Scalar::F64}},
    };
    const auto found = constants.find(name);
    return found == constants.end() ? std::nullopt : std::optional(found->second);
}

} // namespace wg::lab
