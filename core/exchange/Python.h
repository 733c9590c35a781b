#pragma once

#include "core/lab/Lexer.h"

#include <map>

namespace wg::exchange {

/// What can be told of a Python script without running it. The text outlives it.
class PythonScript
{
public:
    explicit PythonScript(std::string_view text);

    struct Call {
        const lab::Token *function = nullptr;
        std::vector<lab::Tokens> arguments;

        /// By keyword, or else by position; empty if it has none.
        lab::Tokens argument(std::string_view keyword, size_t position = SIZE_MAX) const;
    };

    /// In the order written. Every name is the last part of a dotted one.
    std::vector<Call> calls(std::initializer_list<std::string_view> names) const;
    /// The variable that a call's result is given to, if any.
    std::string_view receiver(const Call &call) const;
    /// The expression, or if it is a name, the one last assigned to it further up.
    lab::Tokens follow(lab::Tokens expression) const;
    /// Literals and arithmetic, over names that have such values.
    std::optional<std::string> number(lab::Tokens expression, int depth = 0) const;
    /// String literals, with their `%`, `format`, `substitute` and f-string fields filled in. Throws Error.
    std::string text(lab::Tokens expression, int depth = 0) const;

private:
    lab::Tokens assigned(std::string_view name, const lab::Token &before) const;
    std::string fillFields(const std::string &pattern, char style, lab::Tokens values, const lab::Token &place,
                           int depth) const;

    std::vector<lab::Token> m_tokens;
    std::map<std::string_view, std::vector<size_t>> m_assignments; ///< Where each name stands before an `=`.
    mutable int m_budget = 10'000;                                 ///< Expressions that may still be followed.
};

} // namespace wg::exchange
