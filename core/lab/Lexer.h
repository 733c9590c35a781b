#pragma once

#include "core/base/Diagnostic.h"
#include "core/lab/Directive.h"

#include <span>

namespace wg::lab {

/// It points into the text that was read.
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

using Tokens = std::span<const Token>;

/// Splits C++ into tokens. It accepts anything; `<<<` and `>>>` are one token each.
class Lexer
{
public:
    explicit Lexer(std::string_view text, size_t offset = 0, int line = 1, int column = 1);

    std::optional<Token> next();
    /// The tokens up to the end of the line and its continuations, without comments.
    std::vector<Token> restOfLine();

private:
    void skipSpace();
    void advance(size_t count);

    std::string_view m_rest;
    size_t m_offset;
    int m_line;
    int m_column;
    bool m_atLineStart = true;
};

/// Without comments. The tokens point into the part.
std::vector<Token> tokenize(const Part &part);
/// The text from the first token to the last, which come from one text.
Part toPart(Tokens tokens);
/// The index of the bracket that closes the first token, or the size.
size_t closingBracket(Tokens tokens);
/// At the commas outside brackets. No tokens give no items.
std::vector<Tokens> splitAtCommas(Tokens tokens);
/// The arguments, if the tokens are a name and one pair of parentheses.
std::optional<std::vector<Tokens>> callArguments(Tokens tokens);
/// The texts with a space between each two words.
std::string spell(Tokens tokens);

template <class Place>
Error errorAt(const Place &place, const std::string &message)
{
    return Error(message, place.line, place.column);
}

template <class Place>
Diagnostic warningAt(const Place &place, const std::string &message)
{
    return {Severity::Warning, {}, place.line, place.column, message};
}

/// "; did you mean `x`?" for the candidate that is closest, or nothing if none is close.
std::string didYouMean(std::string_view name, const std::vector<std::string> &candidates);

} // namespace wg::lab
