#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wg::ptx {

struct Token {
    enum class Kind : uint8_t {
        End,
        Name,   ///< `ld`, `%r1`, `$L__BB0_1`
        Dotted, ///< `.global`, `.shared::cta`; the text has no dot.
        Number,
        String, ///< The text has no quotes, and its escapes are unread.
        Mark,   ///< One character, or a two-character operator.
    };

    Kind kind = Kind::End;
    std::string_view text;
};

/// Gives the tokens of PTX one at a time. The text must outlive it.
class Lexer
{
public:
    explicit Lexer(std::string_view text);

    const Token &peek() const { return m_token; }
    bool is(Token::Kind kind) const { return m_token.kind == kind; }
    bool is(char mark) const { return is(Token::Kind::Mark) && m_token.text.size() == 1 && m_token.text[0] == mark; }
    bool isDotted(std::string_view text) const { return is(Token::Kind::Dotted) && m_token.text == text; }

    Token take();
    bool accept(char mark);
    void expect(char mark);
    std::string_view expect(Token::Kind kind, const std::string &what);
    void skipStatement();
    /// At a `{` whose contents have no braces: passes them and the `}` without making tokens, and returns them.
    std::string_view takeRawBlock();

    /// Throws Error with the PTX line of the current token.
    [[noreturn]] void fail(const std::string &problem) const;

private:
    void advance();
    void skipSpace();
    void scanNumber();

    const char *m_begin;
    const char *m_at;
    const char *m_end;
    Token m_token;
};

} // namespace wg::ptx
