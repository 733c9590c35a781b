#include "core/lab/Lexer.h"

#include "core/base/NearestName.h"
#include "core/base/Phrase.h"

#include <algorithm>

namespace wg::lab {
namespace {

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

bool isWordCharacter(char c)
{
    return isDigit(c) || c == '_' || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

size_t lengthThrough(std::string_view text, std::string_view end, size_t from)
{
    const size_t found = text.find(end, from);
    return found == text.npos ? text.size() : found + end.size();
}

/// An unclosed literal ends with its line.
size_t quotedLength(std::string_view text)
{
    size_t at = 1;
    while (at < text.size() && text[at] != text[0] && text[at] != '\n' && text[at] != '\r')
        at += text[at] == '\\' ? 2 : 1;
    return std::min(text.size(), at + (at < text.size() && text[at] == text[0]));
}

size_t numberLength(std::string_view text)
{
    const char exponent = text.starts_with("0x") || text.starts_with("0X") ? 'p' : 'e';
    size_t at = 1;
    while (at < text.size() && (isWordCharacter(text[at]) || text[at] == '.' || text[at] == '\'' ||
                                ((text[at] == '+' || text[at] == '-') && (text[at - 1] | 32) == exponent)))
        ++at;
    return at;
}

std::pair<Token::Kind, size_t> measureToken(std::string_view text)
{
    using enum Token::Kind;
    if (text.starts_with("//"))
        return {Comment, std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin()};
    if (text.starts_with("/*"))
        return {Comment, lengthThrough(text, "*/", 2)};
    if (const size_t open = text.starts_with("R\"") ? text.substr(0, 19).find('(') : text.npos; open != text.npos)
        return {String, lengthThrough(text, std::string(")").append(text.substr(2, open - 2)).append("\""), open)};
    if (text[0] == '"' || text[0] == '\'')
        return {text[0] == '"' ? String : Character, quotedLength(text)};
    if (isDigit(text[0]) || (text[0] == '.' && text.size() > 1 && isDigit(text[1])))
        return {Number, numberLength(text)};
    if (isWordCharacter(text[0]))
        return {Name, std::ranges::find_if_not(text, isWordCharacter) - text.begin()};
    if (uint8_t(text[0]) >= 0x80)
        return {Punctuation, std::ranges::find_if(text, [](uint8_t c) { return c < 0x80; }) - text.begin()};
    for (const std::string_view mark : {"<<<", ">>>", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "::", "->"}) {
        if (text[0] == mark[0] && text.starts_with(mark))
            return {Punctuation, mark.size()};
    }
    return {Punctuation, 1};
}

} // namespace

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
    for (size_t i = 0; i < count; ++i) {
        const bool endsLine = m_rest[i] == '\n' || (m_rest[i] == '\r' && !m_rest.substr(i).starts_with("\r\n"));
        m_line += endsLine;
        m_column = endsLine ? 1 : m_column + 1;
    }
    m_rest.remove_prefix(count);
    m_offset += count;
}

void Lexer::skipSpace()
{
    while (!m_rest.empty()) {
        const char c = m_rest[0];
        if (c == '\\' && (m_rest.starts_with("\\\n") || m_rest.starts_with("\\\r"))) {
            advance(m_rest.starts_with("\\\r\n") ? 3 : 2);
        } else if (uint8_t(c) <= ' ') {
            m_atLineStart |= c == '\n' || c == '\r';
            advance(1);
        } else if (c == '\xc2' && m_rest.starts_with("\xc2\xa0")) {
            advance(2); // The no-break space that comes with text pasted from a web page.
        } else {
            return;
        }
    }
}

std::optional<Token> Lexer::next()
{
    skipSpace();
    if (m_rest.empty())
        return {};
    const auto [kind, length] = measureToken(m_rest);
    const Token token{kind, m_rest.substr(0, length), m_offset, m_line, m_column, m_atLineStart};
    m_atLineStart &= kind == Token::Kind::Comment;
    advance(length);
    return token;
}

std::vector<Token> Lexer::restOfLine()
{
    std::vector<Token> tokens;
    for (skipSpace(); !m_atLineStart && !m_rest.empty(); skipSpace()) {
        if (const Token token = *next(); token.kind != Token::Kind::Comment)
            tokens.push_back(token);
    }
    return tokens;
}

std::vector<Token> tokenize(const Part &part)
{
    std::vector<Token> tokens;
    Lexer lexer(part.text, part.offset, part.line, part.column);
    while (const std::optional<Token> token = lexer.next()) {
        if (token->kind != Token::Kind::Comment)
            tokens.push_back(*token);
    }
    return tokens;
}

Part toPart(Tokens tokens)
{
    if (tokens.empty())
        return {};
    const Token &first = tokens.front();
    return {{first.text.data(), tokens.back().text.data() + tokens.back().text.size()},
            first.offset,
            first.line,
            first.column};
}

size_t closingBracket(Tokens tokens)
{
    int depth = 0;
    for (size_t at = 0; at < tokens.size(); ++at) {
        depth += tokens[at].opens() - tokens[at].closes();
        if (depth <= 0)
            return at;
    }
    return tokens.size();
}

std::vector<Tokens> splitAtCommas(Tokens tokens)
{
    std::vector<Tokens> items;
    size_t start = 0;
    int depth = 0;
    for (size_t at = 0; at <= tokens.size() && !tokens.empty(); ++at) {
        if (at == tokens.size() || (depth == 0 && tokens[at] == ",")) {
            items.push_back(tokens.subspan(start, at - start));
            start = at + 1;
        } else {
            depth += tokens[at].opens() - tokens[at].closes();
        }
    }
    return items;
}

std::optional<std::vector<Tokens>> callArguments(Tokens tokens)
{
    if (tokens.size() < 3 || !tokens[0].isName() || tokens[1] != "(" ||
        closingBracket(tokens.subspan(1)) != tokens.size() - 2)
        return {};
    return splitAtCommas(tokens.subspan(2, tokens.size() - 3));
}

std::string spell(Tokens tokens)
{
    std::string text;
    for (const Token &token : tokens) {
        if (!text.empty() && isWordCharacter(text.back()) && isWordCharacter(token.text[0]))
            text += ' ';
        text += token.text;
    }
    return text;
}

std::string didYouMean(std::string_view name, const std::vector<std::string> &candidates)
{
    const std::string_view nearest =
        nearestName(name, {candidates.begin(), candidates.end()}, std::min<size_t>(name.size() / 3, 3));
    return nearest.empty() ? "" : phrase("; did you mean `{}`?", nearest);
}

} // namespace wg::lab
