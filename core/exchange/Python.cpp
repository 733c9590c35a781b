#include "core/exchange/Python.h"

#include "core/base/Phrase.h"
#include "core/lab/Plan.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

namespace wg::exchange {

using lab::Token;
using lab::Tokens;

namespace {

constexpr size_t maxKernelText = size_t{8} << 20;

/// Around a kernel's text, these leave its meaning alone. The last is in the scripts that we export.
constexpr std::string_view harmlessWords[] = {".", "string", "Template", "textwrap", "dedent", "in_ascii"};

bool isPythonWord(char c)
{
    return std::isalnum(uint8_t(c)) || c == '_' || uint8_t(c) >= 0x80;
}

std::string_view quoteOf(std::string_view literal)
{
    return literal.substr(0, literal.starts_with(R"(""")") || literal.starts_with("'''") ? 3 : 1);
}

std::pair<Token::Kind, size_t> measurePython(std::string_view text)
{
    const bool isNumber = std::isdigit(uint8_t(text[0]));
    size_t length = std::ranges::find_if_not(text, [&](char c) { return isPythonWord(c) || (isNumber && c == '.'); }) -
                    text.begin();
    if (length <= 2 && length < text.size() && (text[length] == '"' || text[length] == '\'') &&
        text.find_first_not_of("rRbBfFuU") == length) {
        const std::string_view quote = quoteOf(text.substr(length));
        for (length += quote.size(); length < text.size() && !text.substr(length).starts_with(quote);)
            length += text[length] == '\\' ? 2 : 1;
        return {Token::Kind::String, std::min(text.size(), length + quote.size())};
    }
    if (length > 0)
        return {isNumber ? Token::Kind::Number : Token::Kind::Name, length};
    if (text[0] == '#')
        return {Token::Kind::Comment, std::min(text.size(), text.find('\n'))};
    const bool isPair = text.size() > 1 &&
                        (text[1] == '=' || (text[1] == text[0] && std::string_view("/*<>").find(text[0]) != text.npos));
    return {Token::Kind::Punctuation, isPair && std::string_view("])}").find(text[0]) == text.npos ? 2 : 1};
}

bool hasPrefix(const Token &literal, char letter)
{
    return std::ranges::any_of(literal.text.substr(0, literal.text.find_first_of("'\"")),
                               [&](char c) { return (c | 32) == letter; });
}

std::string literalText(const Token &literal)
{
    std::string_view body = literal.text.substr(literal.text.find_first_of("'\""));
    const std::string_view quote = quoteOf(body);
    if (body.size() < 2 * quote.size() || !body.ends_with(quote))
        throw lab::errorAt(literal, phrase("this string is never closed"));
    body = body.substr(quote.size(), body.size() - 2 * quote.size());
    if (hasPrefix(literal, 'r'))
        return std::string(body);
    std::string text;
    for (size_t at = 0; at < body.size(); ++at) {
        const size_t escape =
            body[at] == '\\' && at + 1 < body.size() ? std::string_view("nt\\'\"\n").find(body[at + 1]) : body.npos;
        if (escape == body.npos)
            text += body[at];
        else if (body[++at] != '\n')
            text += "\n\t\\'\""[escape];
    }
    return text;
}

/// The value that a dictionary or a list of keyword arguments gives a key.
Tokens valueOfKey(Tokens values, const std::string &key)
{
    if (!values.empty() && values[0] == "dict")
        values = values.subspan(1);
    if (values.size() < 2 || !values[0].opens())
        return {};
    for (const Tokens item : lab::splitAtCommas(values.subspan(1, values.size() - 2))) {
        if (item.size() > 2 && (item[0].kind == Token::Kind::String ? literalText(item[0]) == key : item[0] == key))
            return item.subspan(2);
    }
    return {};
}

} // namespace

PythonScript::PythonScript(std::string_view text)
{
    int line = 1;
    int depth = 0;
    bool startsStatement = true;
    for (size_t at = 0; at < text.size();) {
        if (uint8_t(text[at]) <= ' ' || text[at] == '\\') {
            startsStatement |= text[at] == '\n' && depth == 0 && (at == 0 || text[at - 1] != '\\');
            line += text[at++] == '\n';
            continue;
        }
        const auto [kind, length] = measurePython(text.substr(at));
        const Token token{kind, text.substr(at, length), at, line, 0, startsStatement};
        at += length;
        line += int(std::ranges::count(token.text, '\n'));
        if (kind == Token::Kind::Comment)
            continue;
        startsStatement = token == ";";
        depth = std::max(0, depth + token.opens() - token.closes());
        if (token == "=" && !m_tokens.empty() && m_tokens.back().startsLine)
            m_assignments[m_tokens.back().text].push_back(m_tokens.size() - 1);
        if (token != ";" || m_tokens.empty())
            m_tokens.push_back(token);
    }
}

Tokens PythonScript::Call::argument(std::string_view keyword, size_t position) const
{
    const auto isKeyword = [](Tokens item) { return item.size() > 2 && item[1] == "="; };
    for (const Tokens item : arguments) {
        if (isKeyword(item) && item[0] == keyword)
            return item.subspan(2);
    }
    return position < arguments.size() && !isKeyword(arguments[position]) ? arguments[position] : Tokens();
}

std::vector<PythonScript::Call> PythonScript::calls(std::initializer_list<std::string_view> names) const
{
    std::vector<Call> found;
    for (size_t at = 0; at + 2 < m_tokens.size() && found.size() < 100; ++at) {
        if (m_tokens[at + 1] != "(" || std::ranges::count(names, m_tokens[at].text) == 0)
            continue;
        const Tokens group = Tokens(m_tokens).subspan(at + 1);
        found.push_back({&m_tokens[at], lab::splitAtCommas(group.subspan(1, lab::closingBracket(group) - 1))});
    }
    return found;
}

std::string_view PythonScript::receiver(const Call &call) const
{
    const Token *token = call.function;
    while (!token->startsLine && *token != "=")
        --token;
    return *token == "=" && token > m_tokens.data() ? token[-1].text : "";
}

Tokens PythonScript::assigned(std::string_view name, const Token &before) const
{
    const auto places = m_assignments.find(name);
    if (places == m_assignments.end() || --m_budget < 0)
        return {};
    for (size_t nth = places->second.size(); nth-- > 0;) {
        const size_t place = places->second[nth];
        if (&m_tokens[place] >= &before)
            continue;
        const auto first = m_tokens.begin() + ptrdiff_t(place) + 2;
        const auto end = std::ranges::find_if(first, m_tokens.end(), &Token::startsLine);
        if (end - m_tokens.begin() <= &before - m_tokens.data())
            return {first, end};
    }
    return {};
}

Tokens PythonScript::follow(Tokens expression) const
{
    while (expression.size() == 1 && expression[0].isName())
        expression = assigned(expression[0].text, expression[0]);
    return expression;
}

std::optional<std::string> PythonScript::number(Tokens expression, int depth) const
{
    std::string text;
    for (const Token &token : expression) {
        if (token == "int" || token == "ceil" || token == "min" || token == "max" || !token.isName()) {
            // Python's `/` never rounds.
            text += token == "//" ? "/" : token == "/" ? "* 1.0 /" : token == "." ? "" : token.text;
        } else if (token != "math" && token != "np" && token != "numpy") {
            const auto value = depth < 20 ? number(assigned(token.text, token), depth + 1) : std::nullopt;
            if (!value)
                return {};
            text += fmt::format("({})", *value);
        }
    }
    try {
        static const lab::Plan nothing = lab::resolve({});
        const buffer::Number value = lab::evaluate(nothing, text);
        const std::string written = buffer::format(value);
        return std::holds_alternative<double>(value) && written.find_first_of(".en") == written.npos ? written + ".0"
                                                                                                     : written;
    } catch (const Error &) {
        return {};
    }
}

/// `style` is the character that starts a field: '%', '{' or '$'.
std::string PythonScript::fillFields(const std::string &pattern, char style, Tokens values, const Token &place,
                                     int depth) const
{
    static const QRegularExpression percent(R"(%%|%(?:\((\w+)\))?[sdifg])");
    static const QRegularExpression braces(R"(\{\{|\}\}|\{(\w*)\})");
    static const QRegularExpression dollars(R"(\$\$|\$(?|\{(\w+)\}|(\w+)))");
    const bool isTuple = !values.empty() && values[0] == "(";
    const std::vector<Tokens> positional =
        isTuple ? lab::splitAtCommas(values.subspan(1, lab::closingBracket(values) - 1)) : std::vector{values};
    const QString source = QString::fromStdString(pattern);
    std::string result;
    qsizetype copied = 0;
    size_t next = 0;
    for (const auto &field : (style == '%' ? percent : style == '{' ? braces : dollars).globalMatch(source)) {
        const bool isEscape = field.capturedLength() == 2 && field.capturedView()[0] == field.capturedView()[1];
        result += source.mid(copied, field.capturedStart() - copied + isEscape).toStdString();
        copied = field.capturedEnd();
        if (isEscape)
            continue;
        const std::string key = field.captured(1).toStdString();
        Tokens value =
            key.empty() ? (next < positional.size() ? positional[next++] : Tokens()) : valueOfKey(values, key);
        if (value.empty())
            value = assigned(key, place);
        const std::optional<std::string> figure = number(value);
        const Tokens literal = follow(value);
        if (!figure && (literal.empty() || literal[0].kind != Token::Kind::String))
            throw lab::errorAt(place, phrase("the value of `{}` in the kernel's text is known only when the "
                                             "script runs; give it a literal value",
                                             field.captured().toStdString()));
        result += figure ? *figure : text(literal, depth + 1);
        if (result.size() > maxKernelText)
            throw lab::errorAt(place, phrase("the kernel's text is longer than 8 MiB"));
    }
    return result + source.mid(copied).toStdString();
}

std::string PythonScript::text(Tokens expression, int depth) const
{
    const Token &place = expression[0];
    const auto refuse = [&] {
        return lab::errorAt(
            place,
            phrase("the kernel's text is made only when the script runs; write it as a string, or open its own file"));
    };
    const auto group = [&] {
        const Tokens taken = expression.first(std::min(expression.size(), lab::closingBracket(expression) + 1));
        expression = expression.subspan(taken.size());
        return taken;
    };
    const auto inner = [&](Tokens tokens) {
        return tokens.empty() || depth > 20 ? throw refuse() : text(tokens, depth + 1);
    };
    std::string whole;
    std::string piece;
    while (!expression.empty()) {
        const Tokens item = group();
        const bool isMethod = item[0] == "." && expression.size() > 2;
        if (item[0].kind == Token::Kind::String) {
            piece += hasPrefix(item[0], 'f') ? fillFields(literalText(item[0]), '{', {}, item[0], depth)
                                             : literalText(item[0]);
        } else if (item[0] == "(" && item.size() > 1) {
            piece = inner(item.subspan(1, item.size() - 2));
        } else if (item[0] == "+") {
            whole += std::exchange(piece, {});
        } else if (item[0] == "%" && !expression.empty()) {
            const Tokens values = follow(expression);
            return whole +
                   fillFields(piece, '%',
                              !values.empty() && (values[0].opens() || values[0] == "dict") ? values : expression,
                              item[0], depth);
        } else if (isMethod && (expression[0] == "format" || expression[0].text.ends_with("substitute"))) {
            const char style = group()[0] == "format" ? '{' : '$';
            piece = fillFields(piece, style, group(), item[0], depth);
        } else if (std::ranges::count(harmlessWords, item[0].text) == 0) {
            piece = inner(assigned(item[0].text, item[0]));
        }
        if (whole.size() + piece.size() > maxKernelText)
            throw lab::errorAt(place, phrase("the kernel's text is longer than 8 MiB"));
    }
    return whole + piece;
}

} // namespace wg::exchange
