#include "core/ptx/Lexer.h"

#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"

#include <algorithm>
#include <array>

namespace wg::ptx {
namespace {

constexpr std::array<bool, 256> nameCharacters = [] {
    std::array<bool, 256> table{};
    for (int c = 0; c < 256; ++c)
        table[c] = (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
    return table;
}();

bool inName(char c)
{
    return nameCharacters[static_cast<unsigned char>(c)];
}

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

} // namespace

Lexer::Lexer(std::string_view text) : m_begin(text.data()), m_at(m_begin), m_end(m_begin + text.size())
{
    advance();
}

Token Lexer::take()
{
    const Token token = m_token;
    advance();
    return token;
}

bool Lexer::accept(char mark)
{
    if (!is(mark))
        return false;
    advance();
    return true;
}

void Lexer::expect(char mark)
{
    if (!accept(mark))
        fail(phrase("expected '{}'", mark));
}

std::string_view Lexer::expect(Token::Kind kind, const std::string &what)
{
    if (!is(kind))
        fail(phrase("expected {}", what));
    return take().text;
}

void Lexer::skipStatement()
{
    while (!is(';') && !is(Token::Kind::End))
        advance();
    expect(';');
}

std::string_view Lexer::takeRawBlock()
{
    const std::string_view rest(m_at, m_end - m_at);
    const size_t close = rest.find('}');
    if (!is('{') || close == std::string_view::npos)
        fail(phrase("expected a block in braces"));
    m_at += close + 1;
    advance();
    return rest.substr(0, close);
}

void Lexer::fail(const std::string &problem) const
{
    const auto line = 1 + std::count(m_begin, m_at, '\n');
    if (is(Token::Kind::End))
        throw Error(phrase("Cannot read line {} of the PTX: {} at its end.", line, problem));
    throw Error(phrase("Cannot read line {} of the PTX: {} at '{}'.", line, problem, m_token.text.substr(0, 60)));
}

void Lexer::skipSpace()
{
    while (m_at < m_end) {
        if (static_cast<unsigned char>(*m_at) <= ' ') {
            ++m_at;
            continue;
        }
        if (*m_at != '/' || m_at + 1 == m_end || (m_at[1] != '/' && m_at[1] != '*'))
            return;
        const std::string_view closer = m_at[1] == '/' ? "\n" : "*/";
        const size_t close = std::string_view(m_at, m_end - m_at).find(closer, 2);
        m_at = close == std::string_view::npos ? m_end : m_at + close + closer.size();
    }
}

void Lexer::scanNumber()
{
    const bool isDecimal = m_at + 1 == m_end || *m_at != '0' || m_at[1] == '.' || isDigit(m_at[1]);
    for (++m_at; m_at < m_end; ++m_at) {
        const bool isExponentSign = isDecimal && (*m_at == '+' || *m_at == '-') && (m_at[-1] | 0x20) == 'e';
        if (!inName(*m_at) && *m_at != '.' && !isExponentSign)
            break;
    }
}

void Lexer::advance()
{
    skipSpace();
    if (m_at == m_end) {
        m_token = {};
        return;
    }
    const char *start = m_at;
    const char first = *m_at;
    const bool nameFollows = m_at + 1 < m_end && inName(m_at[1]);
    if (isDigit(first)) {
        scanNumber();
        m_token.kind = Token::Kind::Number;
    } else if (inName(first) || (first == '%' && nameFollows)) {
        m_at = std::find_if_not(m_at + 1, m_end, inName);
        m_token.kind = Token::Kind::Name;
    } else if (first == '.' && nameFollows) {
        m_at = std::find_if_not(++start, m_end, inName);
        while (m_end - m_at > 2 && m_at[0] == ':' && m_at[1] == ':')
            m_at = std::find_if_not(m_at + 2, m_end, inName);
        m_token.kind = Token::Kind::Dotted;
    } else if (first == '"') {
        for (++m_at; m_at < m_end && *m_at != '"'; ++m_at)
            m_at += *m_at == '\\' && m_at + 1 < m_end;
        m_token = {Token::Kind::String, {start + 1, size_t(m_at - start - 1)}};
        m_at += m_at < m_end;
        return;
    } else {
        const char second = ++m_at < m_end ? *m_at : '\0';
        const bool isDoubled = second == first && (first == '<' || first == '>' || first == '&' || first == '|');
        const bool isComparison = second == '=' && (first == '<' || first == '>' || first == '=' || first == '!');
        m_at += isDoubled || isComparison;
        m_token.kind = Token::Kind::Mark;
    }
    m_token.text = {start, size_t(m_at - start)};
}

} // namespace wg::ptx
