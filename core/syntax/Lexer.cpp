#include "core/syntax/Lexer.h"

#include <algorithm>
#include <string>

namespace wg::syntax {
namespace {

using Measure = std::pair<Token::Kind, size_t>;

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

bool isLineBreak(char c)
{
    return c == '\n' || c == '\r';
}

char characterAt(std::string_view text, size_t at)
{
    return at < text.size() ? text[at] : '\0';
}

/// 0 if there is none at that place.
size_t lineBreakLength(std::string_view text, size_t at = 0)
{
    const char first = characterAt(text, at);
    return first == '\r' && characterAt(text, at + 1) == '\n' ? 2 : size_t(isLineBreak(first));
}

size_t lengthThrough(std::string_view text, std::string_view end, size_t from)
{
    const size_t found = text.find(end, from);
    return found == text.npos ? text.size() : found + end.size();
}

size_t lineLength(std::string_view text)
{
    return std::find_if(text.begin(), text.end(), [](char c) { return uint8_t(c) <= '\r' && isLineBreak(c); }) -
           text.begin();
}

/// An unclosed literal ends with its line.
size_t quotedLength(std::string_view text)
{
    size_t at = 1;
    while (at < text.size() && text[at] != text[0] && !isLineBreak(text[at]))
        at += text[at] == '\\' ? 1 + std::max<size_t>(lineBreakLength(text, at + 1), 1) : 1;
    return std::min(text.size(), at + (characterAt(text, at) == text[0]));
}

size_t numberLength(std::string_view text)
{
    const char exponent = text[0] == '0' && (characterAt(text, 1) | 32) == 'x' ? 'p' : 'e';
    for (size_t at = 1;; ++at) {
        const char c = characterAt(text, at);
        const bool isSign = (c == '+' || c == '-') && (text[at - 1] | 32) == exponent;
        const bool isSeparator = c == '\'' && isWordCharacter(characterAt(text, at + 1));
        if (!isWordCharacter(c) && c != '.' && !isSign && !isSeparator)
            return at;
    }
}

Measure measureNameOrRawString(std::string_view text)
{
    size_t length = 1;
    while (length < text.size() && isWordCharacter(text[length]))
        ++length;
    const std::string_view name = text.substr(0, length);
    if (characterAt(text, length) != '"' ||
        (name != "R" && name != "LR" && name != "uR" && name != "UR" && name != "u8R"))
        return {Token::Kind::Name, length};
    constexpr size_t longestDelimiter = 16;
    const std::string_view opening = text.substr(length + 1, longestDelimiter + 1);
    const size_t open = opening.find('(');
    if (open == text.npos)
        return {Token::Kind::Name, length};
    const std::string closing = std::string(")").append(opening.substr(0, open)).append("\"");
    return {Token::Kind::String, lengthThrough(text, closing, length + 1 + open)};
}

size_t markLength(std::string_view text, Reading reading)
{
    const bool isExpression = reading == Reading::Expressions;
    const char next = characterAt(text, 1);
    const bool isDoubled = next == text[0];
    const bool isTripled = isDoubled && characterAt(text, 2) == next;
    const bool isUpdate = next == '=' && !isExpression;
    const auto pairIf = [](bool isPair) -> size_t { return isPair ? 2 : 1; };
    switch (text[0]) {
    case '<': return isTripled && isExpression ? 3 : pairIf(isDoubled || next == '=');
    case '>': return isTripled && isExpression ? 3 : pairIf(isExpression && (isDoubled || next == '='));
    case '.': return isTripled && !isExpression ? 3 : 1;
    case '#': return pairIf(isDoubled && !isExpression);
    case ':': return pairIf(isDoubled);
    case '=':
    case '!': return pairIf(next == '=');
    case '&':
    case '|': return pairIf(isDoubled || isUpdate);
    case '-': return pairIf(next == '>' || isUpdate);
    case '+':
    case '*':
    case '/':
    case '%':
    case '^': return pairIf(isUpdate);
    default: return 1;
    }
}

Measure measureToken(std::string_view text, Reading reading)
{
    using enum Token::Kind;
    const char first = text[0];
    const char second = characterAt(text, 1);
    if (isDigit(first) || (first == '.' && isDigit(second)))
        return {Number, numberLength(text)};
    if (isWordCharacter(first))
        return measureNameOrRawString(text);
    if (first == '/' && (second == '/' || second == '*'))
        return {Comment, second == '/' ? lineLength(text) : lengthThrough(text, "*/", 2)};
    if (first == '"' || first == '\'')
        return {first == '"' ? String : Character, quotedLength(text)};
    if (uint8_t(first) >= 0x80)
        return {Punctuation, std::ranges::find_if(text, [](uint8_t c) { return c < 0x80; }) - text.begin()};
    return {Punctuation, markLength(text, reading)};
}

} // namespace

bool isWordCharacter(char c)
{
    return ((c | 32) >= 'a' && (c | 32) <= 'z') || isDigit(c) || c == '_' || c == '$';
}

Lexer::Lexer(std::string_view text, Reading reading) : Lexer(text, 0, 1, 1)
{
    m_reading = reading;
}

Lexer::Lexer(std::string_view text, size_t offset, int line, int column)
    : m_rest(text), m_offset(offset), m_line(line), m_column(column)
{
    if (offset == 0 && text.starts_with("\xef\xbb\xbf")) {
        advance(3);
        m_column = column;
    }
}

void Lexer::advance(size_t count)
{
    m_rest.remove_prefix(count);
    m_offset += count;
    m_column += int(count);
}

void Lexer::passLineBreak(size_t length)
{
    advance(length);
    ++m_line;
    m_column = 1;
}

void Lexer::advanceOverLines(std::string_view text)
{
    while (!text.empty()) {
        const size_t length = lineLength(text);
        const size_t lineBreak = lineBreakLength(text, length);
        advance(length);
        if (lineBreak > 0)
            passLineBreak(lineBreak);
        text.remove_prefix(length + lineBreak);
    }
}

void Lexer::skipSpace(bool staysOnLine)
{
    while (!m_rest.empty()) {
        const char c = m_rest[0];
        if (isLineBreak(c)) {
            m_isInComment = false;
            if (staysOnLine)
                return;
            m_atLineStart = true;
            passLineBreak(lineBreakLength(m_rest));
        } else if (uint8_t(c) <= ' ') {
            advance(1);
        } else if (c == '\\' && lineBreakLength(m_rest, 1) > 0) {
            passLineBreak(1 + lineBreakLength(m_rest, 1));
        } else if (c == '\xc2' && m_reading == Reading::Expressions && m_rest.starts_with("\xc2\xa0")) {
            advance(2);
        } else {
            return;
        }
    }
}

Token Lexer::take()
{
    using enum Token::Kind;
    const auto [kind, length] = m_isInComment ? Measure(Comment, lineLength(m_rest)) : measureToken(m_rest, m_reading);
    const Token token{kind, {m_rest.data(), length}, m_offset, m_line, m_column, m_atLineStart};
    m_atLineStart &= kind == Comment;
    const bool isLineComment = kind == Comment && (m_isInComment || token.text[1] == '/');
    if (kind == String || kind == Character || (kind == Comment && !isLineComment))
        advanceOverLines(token.text);
    else
        advance(length);
    m_isInComment = isLineComment && token.text.ends_with('\\') && !m_rest.empty();
    if (m_isInComment)
        passLineBreak(lineBreakLength(m_rest));
    return token;
}

std::optional<Token> Lexer::next()
{
    skipSpace(false);
    return m_rest.empty() ? std::nullopt : std::optional(take());
}

std::optional<Token> Lexer::nextOnLine()
{
    for (skipSpace(true); !m_rest.empty() && !isLineBreak(m_rest[0]); skipSpace(true)) {
        if (const Token token = take(); token.kind != Token::Kind::Comment)
            return token;
    }
    return {};
}

std::vector<Token> Lexer::restOfLine()
{
    std::vector<Token> tokens;
    while (const std::optional<Token> token = nextOnLine())
        tokens.push_back(*token);
    return tokens;
}

} // namespace wg::syntax
