#include "core/lab/Expression.h"

#include "core/base/Phrase.h"
#include "core/lab/Arithmetic.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace wg::lab {
namespace {

constexpr int maxNesting = 200;

int precedence(std::string_view op)
{
    constexpr std::pair<std::string_view, int> levels[] = {
        {"*", 10}, {"/", 10}, {"%", 10}, {"+", 9},  {"-", 9}, {"<<", 8}, {">>", 8}, {"<", 7},  {">", 7},
        {"<=", 7}, {">=", 7}, {"==", 6}, {"!=", 6}, {"&", 5}, {"^", 4},  {"|", 3},  {"&&", 2}, {"||", 1}};
    const auto *found = std::ranges::find(levels, op, [](const auto &level) { return level.first; });
    return found == std::end(levels) ? 0 : found->second;
}

class Evaluator
{
public:
    Evaluator(const Environment &environment, Tokens tokens)
        : m_environment(environment), m_scope(environment.scope), m_tokens(tokens)
    {}

    Value evaluate()
    {
        const Value value = conditional();
        if (m_at < m_tokens.size())
            expected(phrase("an operator"));
        return value;
    }

private:
    [[noreturn]] void expected(std::string_view what) const
    {
        if (m_at < m_tokens.size())
            throw errorAt(m_tokens[m_at], phrase("expected {}, but found `{}`", what, m_tokens[m_at].text));
        const Token &last = m_tokens.back();
        throw Error(phrase("expected {} after `{}`", what, last.text), last.line, last.column + int(last.text.size()));
    }

    bool comes(std::string_view text) const { return m_at < m_tokens.size() && m_tokens[m_at] == text; }
    bool accept(std::string_view text) { return comes(text) && ++m_at; }

    void require(std::string_view text)
    {
        if (!accept(text))
            expected(fmt::format("`{}`", text));
    }

    Value widened(const Value &value) const
    {
        if (m_environment.isSource)
            return value;
        return convert(value, isFloat(value.type)                       ? buffer::Scalar::F64
                              : fits(buffer::Scalar::I64, value.number) ? buffer::Scalar::I64
                                                                        : buffer::Scalar::U64);
    }

    /// Gives a mistake of arithmetic its place. On a path that is not taken there is none.
    template <class Compute>
    Value computeAt(const Token &token, Compute compute) const
    {
        try {
            return widened(compute());
        } catch (const Error &error) {
            if (m_isTaken || token.kind == Token::Kind::Number)
                throw errorAt(token, error.what());
            return wholeValue(0);
        }
    }

    template <class Read>
    Value nested(bool isTaken, Read read)
    {
        if (++m_depth > maxNesting)
            throw errorAt(m_tokens[m_at - 1], phrase("an expression nests at most {} deep", maxNesting));
        const bool wasTaken = std::exchange(m_isTaken, m_isTaken && isTaken);
        const Value value = read();
        m_isTaken = wasTaken;
        --m_depth;
        return value;
    }

    Value inner(bool isTaken = true)
    {
        return nested(isTaken, [&] { return conditional(); });
    }

    Value operand()
    {
        return nested(true, [&] { return unary(); });
    }

    Value conditional()
    {
        const Value condition = binary(1);
        if (!accept("?"))
            return condition;
        const Value yes = inner(isTrue(condition));
        require(":");
        const Value no = inner(!isTrue(condition));
        return convert(isTrue(condition) ? yes : no, commonType(yes, no));
    }

    Value binary(int lowest)
    {
        Value left = unary();
        while (m_at < m_tokens.size() && precedence(m_tokens[m_at].text) >= lowest) {
            const Token &op = m_tokens[m_at++];
            const bool isLogic = op == "&&" || op == "||";
            const bool isDecided = isLogic && isTrue(left) == (op == "||");
            const Value right = nested(!isDecided, [&] { return binary(precedence(op.text) + 1); });
            left = computeAt(op, [&] {
                return isLogic ? wholeValue(isTrue(isDecided ? left : right)) : applyOperator(op.text, left, right);
            });
        }
        return left;
    }

    Value unary()
    {
        if (m_at == m_tokens.size())
            expected(phrase("a value"));
        const Token &token = m_tokens[m_at];
        if (accept("+"))
            return operand();
        if (accept("-") || accept("~") || accept("!")) {
            const Value value = operand();
            return computeAt(token, [&] {
                return token == "!" ? wholeValue(!isTrue(value))
                                    : applyOperator(token == "-" ? "*" : "^", value, wholeValue(-1));
            });
        }
        if (accept("(")) {
            if (const std::optional<buffer::Scalar> type = scalarBefore(")"))
                return widened(convert(operand(), *type));
            const Value value = inner();
            require(")");
            return value;
        }
        if (token.kind == Token::Kind::Number || token.kind == Token::Kind::Character)
            return computeAt(m_tokens[m_at++], [&] { return readLiteral(token.text); });
        if (!token.isName() && token != "::")
            expected(phrase("a value"));
        return widened(named(token));
    }

    /// The tokens of a type's name, from here on.
    Tokens typeWords() const
    {
        size_t end = m_at;
        while (end < m_tokens.size() && (m_tokens[end].isName() || m_tokens[end] == "::"))
            ++end;
        return m_tokens.subspan(m_at, end - m_at);
    }

    /// If a scalar type and then `mark` come, takes both.
    std::optional<buffer::Scalar> scalarBefore(std::string_view mark)
    {
        const Tokens words = typeWords();
        if (words.empty() || m_at + words.size() == m_tokens.size() || m_tokens[m_at + words.size()] != mark ||
            m_scope.find(spell(words)))
            return {};
        const std::optional<buffer::ElementType> type = m_scope.findType(spell(words));
        if (!type || type->components.size() != 1)
            return {};
        m_at += words.size() + 1;
        return type->components[0].scalar;
    }

    Value named(const Token &first)
    {
        if (accept("sizeof"))
            return sizeOf();
        std::optional<buffer::Scalar> cast = scalarBefore("(");
        if (!cast && accept("static_cast")) {
            require("<");
            if (!(cast = scalarBefore(">")))
                expected(phrase("a scalar type"));
            require("(");
        }
        if (cast) {
            const Value value = inner();
            require(")");
            return convert(value, *cast);
        }
        accept("::");
        std::string name;
        do {
            if (m_at == m_tokens.size() || !m_tokens[m_at].isName())
                expected(phrase("a name"));
            name.append(name.empty() ? "" : "::").append(m_tokens[m_at++].text);
        } while (accept("::"));
        return accept("(") ? call(first, name.starts_with("std::") ? name.substr(5) : name) : lookUp(first, name);
    }

    Value lookUp(const Token &place, const std::string &name) const
    {
        if (const auto *counter = m_environment.findCounter(name))
            return {counter->value};
        const Symbol *symbol = m_scope.find(m_environment.enclosing + name);
        symbol = symbol ? symbol : m_scope.find(name);
        if (symbol && symbol->kind == Symbol::Kind::Buffer)
            throw errorAt(
                place,
                phrase("`{0}` is a buffer, and a number is needed here; `count({0})` is its number of elements", name));
        if (symbol && symbol->value)
            return *symbol->value;
        if (const std::optional<Value> value = standardConstant(name); value && !symbol)
            return *value;
        if (symbol || m_environment.isSource || m_scope.unread.contains(name))
            throw Unsettled();
        if (m_scope.declared.contains(name))
            throw errorAt(place,
                          phrase("the source's `{}` is not a numeric #define or a constant of plain arithmetic, so a "
                                 "directive cannot use it",
                                 name));
        if (m_scope.counters.contains(name))
            throw errorAt(
                place,
                phrase("`{}` counts a repeat, so only the launches and repeats inside that one can use it", name));
        std::vector<std::string> candidates = m_scope.names();
        for (const auto &counter : m_environment.counters)
            candidates.emplace_back(counter.name);
        const std::string suggestion = didYouMean(name, candidates);
        if (suggestion.empty() && m_scope.includesHeaders)
            throw errorAt(place, phrase("`{}` is not defined in this file; directives do not read its headers", name));
        throw errorAt(place, phrase("`{}` is not defined{}", name, suggestion));
    }

    const buffer::Layout &settledLayout(const Token &name) const
    {
        m_scope.requireBuffer(toPart({&name, 1}));
        const buffer::Layout &layout = m_scope.find(name.text)->layout;
        if (layout.shape.empty())
            throw Unsettled();
        return layout;
    }

    Value sizeOf()
    {
        require("(");
        const Tokens words =
            m_tokens.subspan(m_at, std::max<size_t>(closingBracket(m_tokens.subspan(m_at - 1)), 1) - 1);
        if (words.empty())
            expected(phrase("a type"));
        m_at += words.size();
        require(")");
        const std::string name = spell(words.subspan(words[0] == "struct"));
        uint64_t bytes = sizeof(uint64_t);
        if (const std::optional<buffer::ElementType> type = m_scope.findType(name))
            bytes = type->bytes;
        else if (m_scope.findBuffer(name))
            bytes = settledLayout(words[0]).bytes();
        else if (words.back() != "*")
            throw errorAt(words[0], phrase("`{}` is not a type{}", name, didYouMean(name, buffer::builtinTypeNames())));
        if (bytes == 0)
            throw Unsettled();
        return {bytes, buffer::Scalar::U64};
    }

    Value measureBuffer(bool wantsExtent)
    {
        if (m_at == m_tokens.size() || !m_tokens[m_at].isName())
            expected(phrase("a buffer"));
        const Token &name = m_tokens[m_at++];
        const buffer::Layout &layout = settledLayout(name);
        uint64_t size = layout.count();
        if (wantsExtent) {
            require(",");
            const double axis = buffer::toDouble(inner().number);
            if (!(axis >= 0 && axis < double(layout.shape.size())))
                throw errorAt(name, phrase("`{}{}` has no dimension {}; they count from 0", name.text,
                                           buffer::subscripts(layout.shape), axis));
            size = layout.shape[size_t(axis)];
        }
        require(")");
        return {int64_t(size)};
    }

    Value call(const Token &place, const std::string &name)
    {
        if (name == "count" || name == "extent")
            return measureBuffer(name == "extent");
        static const std::vector<std::string> functions = {"min",   "max",  "ceil_div", "abs",   "ceil",
                                                           "floor", "sqrt", "log2",     "count", "extent"};
        const auto found = std::ranges::find(functions, name);
        if (found == functions.end()) {
            throw Error(Diagnostic{
                Severity::Error,
                {},
                place.line,
                place.column,
                phrase("a directive cannot call `{}`{}", name, didYouMean(name, functions)),
                {phrase("it has min, max, ceil_div, abs, ceil, floor, sqrt, log2, sizeof, count and extent")}});
        }
        std::vector<Value> arguments;
        do {
            arguments.push_back(inner());
        } while (accept(","));
        require(")");
        const size_t wanted = found - functions.begin() < 3 ? 2 : 1;
        if (arguments.size() != wanted)
            throw errorAt(place,
                          wanted == 2 ? phrase("`{}` takes two numbers", name) : phrase("`{}` takes one number", name));
        return computeAt(place, [&] { return applyFunction(name, arguments.front(), arguments.back()); });
    }

    const Environment &m_environment;
    const Scope &m_scope;
    Tokens m_tokens;
    size_t m_at = 0;
    int m_depth = 0;
    bool m_isTaken = true;
};

} // namespace

Value Environment::evaluate(Tokens tokens) const
{
    return Evaluator(*this, tokens).evaluate();
}

} // namespace wg::lab
