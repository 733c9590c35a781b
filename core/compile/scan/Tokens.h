#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace wg::compile {

/// A token of CUDA C++ before preprocessing. `>` always stands alone, since it may close a template.
struct Token {
    enum class Kind : uint8_t { End, Name, Number, Text, Mark };

    Kind kind = Kind::End;
    std::string_view text;
    int line = 0;
    uint32_t file = 0;    ///< An index into Lexed::files.
    uint32_t partner = 0; ///< For an opening bracket, the index of the last token that it covers; else its own.

    bool isName() const { return kind == Kind::Name; }
    bool operator==(std::string_view other) const { return text == other; }
    bool isOneOf(std::initializer_list<std::string_view> texts) const
    {
        return std::find(texts.begin(), texts.end(), text) != texts.end();
    }
    const char *begin() const { return text.data(); }
    const char *end() const { return text.data() + text.size(); }
};

/// It ends with two End tokens, so that a look ahead needs no test.
using Tokens = std::vector<Token>;

/// A preprocessor line, with its continuations.
struct Directive {
    std::string_view text; ///< From the `#`, without the last line break.
    Tokens tokens;         ///< Those after the `#`.
    int depth = 0;         ///< How many conditionals it is inside.
    int nextLine = 0;

    bool is(std::string_view name) const { return tokens[0] == name; }
    /// What an `#include` names; empty for any other directive.
    std::string_view header() const;
};

/// A source in tokens, which point into its text. Lines and files follow `#line`.
struct Lexed {
    Tokens code; ///< Without what is under `#if 0`, and without `alternatives`.
    /// The later branches of conditionals whose first branch leaves a brace open or closes one.
    Tokens alternatives;
    std::vector<Directive> directives;
    std::vector<std::string> files; ///< The first is the source's own.
};

Lexed lex(std::string_view text, const std::string &fileName = {});

/// At a `<`: the index of the `>` that closes it as a template's, or `open` if none does.
size_t closingAngle(const Tokens &tokens, size_t open);

/// Tokens [begin, end).
struct TokenRange {
    size_t begin = 0;
    size_t end = 0;
};

/// The items of a list, split at the commas that are outside brackets and template arguments.
std::vector<TokenRange> splitAtCommas(const Tokens &tokens, TokenRange list);
/// The tokens as text on one line.
std::string spell(const Tokens &tokens, TokenRange range);
/// A C++ string literal of this text.
std::string stringLiteral(std::string_view text);
/// `#line`, on a line of its own.
std::string lineMarker(int line, std::string_view file);

} // namespace wg::compile
