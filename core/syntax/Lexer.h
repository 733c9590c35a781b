#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace wg::syntax {

/// A token of CUDA C++ before preprocessing. It points into the text that was read.
struct Token {
    enum class Kind : uint8_t { Name, Number, String, Character, Punctuation, Comment };

    Kind kind = Kind::Punctuation;
    std::string_view text;
    size_t offset = 0;
    int line = 0;
    int column = 0;
    bool startsLine = false; ///< No token but a comment stands before it on its line, continuations joined.

    bool isName() const { return kind == Kind::Name; }
    bool opens() const { return text == "(" || text == "[" || text == "{"; }
    bool closes() const { return text == ")" || text == "]" || text == "}"; }
    bool operator==(std::string_view other) const { return text == other; }
};

/// What the tokens are for, which decides the marks that join.
enum class Reading : uint8_t {
    /// `>>`, `>=`, `<<<` and `>>>` are one token each, and `+=` is two. A no-break space, which comes with text from a
    /// web page, is a space.
    Expressions,
    /// `>` stands alone, since it may close a template. `+=` and its kin, `...` and `##` are one token each.
    Declarations,
};

/// Of a name or a number.
bool isWordCharacter(char c);

/// Splits C++ into tokens. It accepts anything.
class Lexer
{
public:
    explicit Lexer(std::string_view text, Reading reading = Reading::Expressions);
    /// For a text that stands at this place in a larger one.
    Lexer(std::string_view text, size_t offset, int line, int column);

    /// A `//` comment that is continued by a backslash gives a token for each line.
    std::optional<Token> next();
    /// The next token but a comment. Nothing at the end of the line and its continuations, where it then stays.
    std::optional<Token> nextOnLine();
    std::vector<Token> restOfLine();

    size_t offset() const { return m_offset; }
    int line() const { return m_line; }

private:
    void skipSpace(bool staysOnLine);
    Token take();
    void advance(size_t count);
    void passLineBreak(size_t length);
    void advanceOverLines(std::string_view text);

    std::string_view m_rest;
    size_t m_offset;
    int m_line;
    int m_column;
    Reading m_reading = Reading::Expressions;
    bool m_atLineStart = true;
    bool m_isInComment = false;
};

} // namespace wg::syntax
