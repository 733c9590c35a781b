#include "core/exchange/Python.h"

#include "core/base/Phrase.h"
#include "core/compile/Source.h"
#include "core/lab/Plan.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

namespace wg::exchange {

using lab::Token;
using lab::Tokens;

namespace {

/// Around a kernel's text, these leave its meaning alone. The last is in the scripts that we export.
constexpr std::string_view harmlessWords[] = {".", "string", "Template", "textwrap", "dedent", "in_ascii"};

void refuseLongText(size_t bytes, const Token &place)
{
    if (bytes > compile::maxSourceBytes)
        throw lab::errorAt(place, phrase("the kernel's text is longer than {} MiB", compile::maxSourceBytes >> 20));
}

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
    const bool isNumber = std::isdigit(uint8_t(text[text[0] == '.' && text.size() > 1]));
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
    size_t lineStart = 0;
    std::vector<Token> statement;
    std::map<std::string_view, std::string_view> aliases;
    for (size_t at = 0; at < text.size();) {
        if (uint8_t(text[at]) <= ' ' || text[at] == '\\') {
            startsStatement |= text[at] == '\n' && depth == 0 && (at == 0 || text[at - 1] != '\\');
            if (text[at++] == '\n') {
                ++line;
                lineStart = at;
            }
            continue;
        }
        const auto [kind, length] = measurePython(text.substr(at));
        Token token{kind, text.substr(at, length), at, line, 0, startsStatement};
        at += length;
        line += int(std::ranges::count(token.text, '\n'));
        if (kind == Token::Kind::Comment)
            continue;
        if (startsStatement) {
            token.column = int(at - length - lineStart) + 1;
            addStatement(std::exchange(statement, {}));
        }
        startsStatement = token == ";";
        depth = std::max(0, depth + token.opens() - token.closes());
        if (statement.size() > 3 && statement[0] == "from" && statement.back() == "as")
            aliases[token.text] = statement[statement.size() - 2].text;
        else if (const auto alias = aliases.find(token.text); alias != aliases.end())
            token.text = alias->second;
        if (token != ";")
            statement.push_back(token);
    }
    addStatement(std::move(statement));
}

void PythonScript::addStatement(std::vector<Token> statement)
{
    if (statement.empty())
        return;
    const Token name = statement[0];
    const auto made = [&](Token::Kind kind, std::string_view text) {
        return Token{kind, text, name.offset, name.line, 0, false};
    };
    const auto mark = [&](std::string_view text) { return made(Token::Kind::Punctuation, text); };
    const auto equals = std::ranges::find(statement.begin() + 1, statement.end(), std::string_view("="), &Token::text);
    const std::string_view second = statement.size() > 2 ? statement[1].text : "";
    const bool isSplit = second == "//" && statement[2] == "=";
    if (second == ":" && equals != statement.end() && name != "else" && name != "try" && name != "finally")
        statement.erase(statement.begin() + 1, equals);
    const bool isUpdate =
        isSplit || second == "+=" || second == "-=" || second == "*=" || second == "/=" || second == "%=";
    if (isUpdate) {
        // `n *= 2` is `n = n * (2)`. Under a loop or a condition, only running tells how often it is done.
        const bool isCertain = m_columns[name.text] == name.column;
        statement.erase(statement.begin() + 1, statement.begin() + 2 + isSplit);
        if (second != "%=") {
            statement.insert(statement.begin() + 1, mark("("));
            statement.push_back(mark(")"));
        }
        statement.insert(statement.begin() + 1, {mark("="), made(Token::Kind::Name, isCertain ? name.text : "?"),
                                                 mark(second.substr(0, 1 + isSplit))});
    }
    size_t last = 0;
    while (last + 2 < statement.size() && statement[last + 1] == ",")
        last += 2;
    const bool isAssignment = last + 2 < statement.size() && statement[last + 1] == "=";
    for (size_t at = 0; isAssignment && at <= last; at += 2) {
        m_assignments[statement[at].text].push_back({m_tokens.size() + last + 2, at / 2, last / 2 + 1});
        if (!isUpdate)
            m_columns[statement[at].text] = name.column;
    }
    m_tokens.insert(m_tokens.end(), statement.begin(), statement.end());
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
    while (!token->startsLine)
        --token;
    const Token *equals = std::find(token, call.function, "=");
    return equals != call.function && equals != token ? equals[-1].text : "";
}

Tokens PythonScript::assigned(std::string_view name, const Token &before) const
{
    const auto places = m_assignments.find(name);
    if (places == m_assignments.end() || --m_budget < 0)
        return {};
    for (size_t nth = places->second.size(); nth-- > 0;) {
        const Assignment &assignment = places->second[nth];
        if (&m_tokens[assignment.value] >= &before)
            continue;
        const auto first = m_tokens.begin() + ptrdiff_t(assignment.value);
        const auto end = std::ranges::find_if(first, m_tokens.end(), &Token::startsLine);
        if (end - m_tokens.begin() > &before - m_tokens.data())
            continue;
        if (assignment.count == 1)
            return {first, end};
        const std::vector<Tokens> values = lab::splitAtCommas({first, end});
        return values.size() == assignment.count ? values[assignment.index] : Tokens();
    }
    return {};
}

Tokens PythonScript::follow(Tokens expression) const
{
    while (expression.size() == 1 && expression[0].isName())
        expression = assigned(expression[0].text, expression[0]);
    return expression;
}

std::optional<std::string> PythonScript::number(Tokens expression, int depth, const Token *place) const
{
    std::string text;
    std::string operand; // The last token, if that was a number or a name.
    for (size_t at = 0; at < expression.size(); ++at) {
        const Token &token = expression[at];
        const std::string base = std::exchange(operand, {});
        if (token == "**") {
            const int power =
                ++at < expression.size() ? QByteArray(std::string(expression[at].text).c_str()).toInt() : 0;
            if (base.empty() || power < 1 || power > 62)
                return {};
            text.insert(text.size() - base.size(), "(");
            for (int factor = 1; factor < power; ++factor)
                text += '*' + base;
            text += ')';
        } else if (token.kind == Token::Kind::Number) {
            operand = token.text;
            std::erase(operand, '_');
            text += operand;
        } else if (token == "int32" || token == "uint32") {
            text += "int";
        } else if (token == "ceil") {
            const bool isNumpys = at > 1 && expression[at - 1] == "." && expression[at - 2] != "math";
            text += isNumpys ? "ceil" : "(long long)ceil";
        } else if (token == "int" || token == "min" || token == "max" || !token.isName()) {
            // Python's `/` never rounds.
            text += token == "//" ? "/" : token == "/" ? "* 1.0 /" : token == "." ? "" : token.text;
        } else if (token != "math" && token != "np" && token != "numpy") {
            const auto value =
                depth < 20 ? number(assigned(token.text, place ? *place : token), depth + 1) : std::nullopt;
            if (!value)
                return {};
            operand = fmt::format("({})", *value);
            text += operand;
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
    static const QRegularExpression percent(R"(%%|%(?:\((\w+)\))?([sdiufg]|\.\d\d?f))");
    static const QRegularExpression braces(R"(\{\{|\}\}|\{([^{}:\n]*)(?::([df]|\.\d\d?f))?\})");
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
        bool isNumbered = false;
        const size_t numbered = field.captured(1).toUInt(&isNumbered);
        const size_t position = key.empty() ? next++ : isNumbered ? numbered : SIZE_MAX;
        Tokens value = position < positional.size() ? positional[position] : valueOfKey(values, key);
        if (value.empty())
            value = assigned(key, place);
        std::optional<std::string> figure =
            value.empty() && values.empty() ? number(PythonScript(key).m_tokens, 0, &place) : number(value);
        if (const QString form = field.captured(2); figure && form.endsWith(u'f'))
            figure = fmt::format("{:.{}f}", QString::fromStdString(*figure).toDouble(),
                                 form.size() > 1 ? form.chopped(1).mid(1).toInt() : 6);
        else if (figure && (form == "d" || form == "i" || form == "u") && figure->find_first_of(".e") != figure->npos)
            figure = fmt::format("{:.0f}", std::trunc(QString::fromStdString(*figure).toDouble()));
        const Tokens literal = follow(value);
        if (!figure && (literal.empty() || literal[0].kind != Token::Kind::String))
            throw lab::errorAt(place, phrase("the value of `{}` in the kernel's text is known only when the "
                                             "script runs; give it a literal value",
                                             field.captured().toStdString()));
        result += figure ? *figure : text(literal, depth + 1);
        refuseLongText(result.size(), place);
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
            const Token *first = expression.data();
            while (!expression.empty() && expression[0] != "+")
                group();
            const Tokens written(first, expression.data());
            const Tokens values = follow(written);
            piece =
                fillFields(piece, '%', !values.empty() && (values[0].opens() || values[0] == "dict") ? values : written,
                           item[0], depth);
        } else if (item[0] == "str" && !expression.empty()) {
            const std::optional<std::string> figure = number(group());
            piece = figure ? *figure : throw refuse();
        } else if (isMethod && expression[0] == "strip" && expression[2] == ")") {
            expression = expression.subspan(3);
            piece = QByteArray::fromStdString(piece).trimmed().toStdString();
        } else if (isMethod && expression[0] == "replace") {
            group();
            const Tokens list = group();
            const std::vector<Tokens> pair =
                list.size() > 2 ? lab::splitAtCommas(list.subspan(1, list.size() - 2)) : std::vector<Tokens>();
            if (pair.size() != 2)
                throw refuse();
            const QByteArray before = QByteArray::fromStdString(inner(pair[0]));
            const QByteArray after = QByteArray::fromStdString(inner(pair[1]));
            QByteArray bytes = QByteArray::fromStdString(piece);
            refuseLongText(size_t(bytes.count(before) * after.size()), place);
            piece = bytes.replace(before, after).toStdString();
        } else if (isMethod && (expression[0] == "format" || expression[0].text.ends_with("substitute"))) {
            const char style = group()[0] == "format" ? '{' : '$';
            piece = fillFields(piece, style, group(), item[0], depth);
        } else if (std::ranges::count(harmlessWords, item[0].text) == 0) {
            piece = inner(assigned(item[0].text, item[0]));
        }
        refuseLongText(whole.size() + piece.size(), place);
    }
    return whole + piece;
}

} // namespace wg::exchange
