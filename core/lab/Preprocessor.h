#pragma once

#include "core/lab/Conditionals.h"

#include <map>

namespace wg::lab {

/// Enough of C's preprocessor to know which lines count and what their macros stand for. It opens no header.
/// The source and the options outlive it.
class Preprocessor
{
public:
    struct Macro {
        std::vector<Token> body;
        std::optional<std::vector<std::string_view>> parameters;
        int line = 0;
    };

    Preprocessor(std::string_view source, const std::vector<Part> &options);

    /// The next token of code that is compiled, as it was written.
    std::optional<Token> next();
    /// With the macros as they are now. Throws Unsettled if they grow beyond reason.
    std::vector<Token> expand(Tokens tokens);

    const std::map<std::string_view, Macro> &macros() const { return m_macros; }
    bool includesLocalHeaders() const { return m_includesLocalHeaders; }

private:
    void obey(Tokens line);
    void define(Tokens line);
    bool holds(Tokens line);
    void expandInto(std::vector<Token> &result, Tokens tokens, std::vector<std::string_view> &active);

    Lexer m_lexer;
    std::map<std::string_view, Macro> m_macros;
    Conditionals m_conditionals;
    bool m_includesLocalHeaders = false;
    int64_t m_fuel = 0;            ///< Tokens that this expansion may still visit.
    int64_t m_reserve = 2'000'000; ///< And all of them together.
};

} // namespace wg::lab
