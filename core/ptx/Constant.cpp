#include "core/ptx/Constant.h"

#include "core/base/Phrase.h"
#include "core/ptx/Lexer.h"

#include <bit>
#include <charconv>

namespace wg::ptx {
namespace {

constexpr int maxExpressionDepth = 100;

Operand constantOf(Operand::Kind kind, uint64_t bits)
{
    Operand operand;
    operand.kind = kind;
    operand.value = int64_t(bits);
    return operand;
}

Operand integerConstant(uint64_t bits)
{
    return constantOf(Operand::Kind::Integer, bits);
}

Operand realConstant(double value)
{
    return constantOf(Operand::Kind::Float64, std::bit_cast<uint64_t>(value));
}

double realValue(const Operand &constant)
{
    switch (constant.kind) {
    case Operand::Kind::Float32: return std::bit_cast<float>(uint32_t(constant.value));
    case Operand::Kind::Float64: return std::bit_cast<double>(constant.value);
    default: return double(constant.value);
    }
}

/// 0 for what is not a binary operator.
int precedenceOf(const Token &token)
{
    if (token.kind != Token::Kind::Mark)
        return 0;
    const bool isPair = token.text.size() == 2;
    switch (token.text[0]) {
    case '*':
    case '/':
    case '%': return 10;
    case '+':
    case '-': return 9;
    case '<':
    case '>': return isPair && token.text[1] != '=' ? 8 : 7;
    case '=':
    case '!': return isPair ? 6 : 0;
    case '&': return isPair ? 2 : 5;
    case '^': return 4;
    case '|': return isPair ? 1 : 3;
    default: return 0;
    }
}

template <class Number>
bool compareConstants(std::string_view op, Number a, Number b)
{
    const bool orEqual = op.size() == 2 && op[0] != '!';
    return (orEqual && a == b) || (op[0] == '<' && a < b) || (op[0] == '>' && a > b) || (op[0] == '!' && a != b);
}

Operand applyOperator(Lexer &lexer, const Token &token, const Operand &left, const Operand &right)
{
    const std::string_view op = token.text;
    const bool isComparison = precedenceOf(token) == 6 || precedenceOf(token) == 7;
    if (left.kind != Operand::Kind::Integer || right.kind != Operand::Kind::Integer) {
        const double a = realValue(left);
        const double b = realValue(right);
        if (isComparison)
            return integerConstant(compareConstants(op, a, b));
        switch (op[0]) {
        case '+': return realConstant(a + b);
        case '-': return realConstant(a - b);
        case '*': return realConstant(a * b);
        case '/': return realConstant(a / b);
        default: lexer.fail(phrase("this operator needs integers"));
        }
    }
    if (isComparison)
        return integerConstant(compareConstants(op, left.value, right.value));
    const auto a = uint64_t(left.value);
    const auto b = uint64_t(right.value);
    if ((op[0] == '/' || op[0] == '%') && b == 0)
        lexer.fail(phrase("division by zero"));
    switch (op[0]) {
    case '+': return integerConstant(a + b);
    case '-': return integerConstant(a - b);
    case '*': return integerConstant(a * b);
    case '/': return integerConstant(right.value == -1 ? 0 - a : uint64_t(left.value / right.value));
    case '%': return integerConstant(a % b);
    case '<': return integerConstant(a << (b & 63));
    case '>': return integerConstant(left.value >> (b & 63));
    case '&': return integerConstant(op.size() == 2 ? a && b : a & b);
    case '|': return integerConstant(op.size() == 2 ? a || b : a | b);
    default: return integerConstant(a ^ b);
    }
}

Operand parseConditional(Lexer &lexer, int depth);

Operand parseUnary(Lexer &lexer, int depth)
{
    if (depth > maxExpressionDepth)
        lexer.fail(phrase("an expression is nested too deeply"));
    if (lexer.is(Token::Kind::Number))
        return parseLiteral(lexer);
    if (lexer.accept('+'))
        return parseUnary(lexer, depth + 1);
    if (lexer.accept('~'))
        return integerConstant(~parseUnary(lexer, depth + 1).value);
    if (lexer.accept('!'))
        return integerConstant(parseUnary(lexer, depth + 1).value == 0);
    if (lexer.accept('-')) {
        const Operand operand = parseUnary(lexer, depth + 1);
        const auto bits = uint64_t(operand.value);
        const uint64_t sign = uint64_t{1} << (operand.kind == Operand::Kind::Float32 ? 31 : 63);
        return constantOf(operand.kind, operand.kind == Operand::Kind::Integer ? 0 - bits : bits ^ sign);
    }
    if (lexer.accept('(')) {
        const bool isCast = lexer.isDotted("s64") || lexer.isDotted("u64");
        Operand operand;
        if (isCast)
            lexer.take();
        else
            operand = parseConditional(lexer, depth + 1);
        lexer.expect(')');
        return isCast ? parseUnary(lexer, depth + 1) : operand;
    }
    if (lexer.peek().text != "WARP_SZ")
        lexer.fail(phrase("expected a value"));
    lexer.take();
    return integerConstant(32);
}

Operand parseBinary(Lexer &lexer, int lowest, int depth)
{
    Operand left = parseUnary(lexer, depth);
    while (precedenceOf(lexer.peek()) >= lowest) {
        const Token op = lexer.take();
        left = applyOperator(lexer, op, left, parseBinary(lexer, precedenceOf(op) + 1, depth + 1));
    }
    return left;
}

Operand parseConditional(Lexer &lexer, int depth)
{
    Operand condition = parseBinary(lexer, 1, depth);
    if (!lexer.accept('?'))
        return condition;
    const Operand yes = parseConditional(lexer, depth + 1);
    lexer.expect(':');
    const Operand no = parseConditional(lexer, depth + 1);
    return condition.value != 0 ? yes : no;
}

} // namespace

Operand parseLiteral(Lexer &lexer)
{
    std::string_view text = lexer.peek().text;
    if (!lexer.is(Token::Kind::Number))
        lexer.fail(phrase("expected a number"));
    const char prefix = text.size() > 2 && text[0] == '0' ? char(text[1] | 0x20) : '\0';
    const bool hasPrefix = prefix == 'x' || prefix == 'f' || prefix == 'd' || prefix == 'b';
    Operand operand;
    std::from_chars_result result{};
    if (!hasPrefix && text.find_first_of(".eE") != std::string_view::npos) {
        double value = 0;
        result = std::from_chars(text.data(), text.data() + text.size(), value);
        operand = realConstant(value);
    } else {
        const int base = prefix == 'b' ? 2 : hasPrefix ? 16 : text[0] == '0' ? 8 : 10;
        text.remove_prefix(hasPrefix ? 2 : 0);
        text.remove_suffix(text.ends_with('U') || text.ends_with('u') ? 1 : 0);
        uint64_t bits = 0;
        result = std::from_chars(text.data(), text.data() + text.size(), bits, base);
        using enum Operand::Kind;
        operand = constantOf(prefix == 'f' ? Float32 : prefix == 'd' ? Float64 : Integer, bits);
    }
    if (result.ec != std::errc() || result.ptr != text.data() + text.size())
        lexer.fail(phrase("this is not a number"));
    lexer.take();
    return operand;
}

Operand parseConstant(Lexer &lexer)
{
    return parseConditional(lexer, 0);
}

int64_t parseInteger(Lexer &lexer)
{
    const Operand operand = parseConstant(lexer);
    if (operand.kind != Operand::Kind::Integer)
        lexer.fail(phrase("expected an integer"));
    return operand.value;
}

int64_t parseOffset(Lexer &lexer)
{
    return lexer.is('+') || lexer.is('-') ? parseInteger(lexer) : 0;
}

uint64_t constantBits(const Operand &constant, Type type)
{
    if (type == Type::F32 && constant.kind != Operand::Kind::Float32)
        return std::bit_cast<uint32_t>(float(realValue(constant)));
    if (type == Type::F64 && constant.kind != Operand::Kind::Float64)
        return std::bit_cast<uint64_t>(realValue(constant));
    return uint64_t(constant.value);
}

} // namespace wg::ptx
