#pragma once

#include "core/lab/Lexer.h"

#include <functional>

namespace wg::lab {

/// Follows `#if` and its kin, to know which lines are left out.
class Conditionals
{
public:
    /// Whether the condition of an `#if`, `#ifdef`, `#ifndef` or `#elif` holds. Nothing if that is not known: its
    /// branch then counts, and so may the later ones.
    using Test = std::function<std::optional<bool>(Tokens line)>;

    /// Takes the tokens after a `#`, and ignores a line that is no conditional.
    void follow(Tokens line, const Test &holds);
    bool isActive() const;

private:
    enum class Branch : uint8_t { Taken, Possible, Awaited, Past };

    std::vector<Branch> m_branches;
};

} // namespace wg::lab
