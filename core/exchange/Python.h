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
    /// Tokens that are not the script's own, as in an f-string, need the `place` where they stand.
    std::optional<std::string> number(lab::Tokens expression, int depth = 0, const lab::Token *place = nullptr) const;
    /// String literals, with their `%`, `format`, `substitute` and f-string fields filled in, and their
    /// `replace` calls done. Throws Error.
    std::string text(lab::Tokens expression, int depth = 0) const;

private:
    struct Assignment {
        size_t value = 0; ///< Its first token.
        size_t index = 0; ///< Of the name, in `a, b = 1, 2`.
        size_t count = 1;
    };

    void addStatement(std::vector<lab::Token> statement);
    lab::Tokens assigned(std::string_view name, const lab::Token &before) const;
    std::string fillFields(const std::string &pattern, char style, lab::Tokens values, const lab::Token &place,
                           int depth) const;

    std::vector<lab::Token> m_tokens;
    std::map<std::string_view, std::vector<Assignment>> m_assignments;
    std::map<std::string_view, int> m_columns; ///< Of the last plain assignment to each name.
    mutable int m_budget = 10'000;             ///< Expressions that may still be followed.
};

} // namespace wg::exchange
