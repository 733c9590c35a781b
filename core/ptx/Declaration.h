#pragma once

#include "core/ptx/Module.h"

#include <unordered_map>

namespace wg::ptx {

class Lexer;

/// The module's variables and functions so far, by name.
using Symbols = std::unordered_map<std::string_view, Operand>;

/// All that stands before the names in a declaration: `.extern .shared .align 16 .v2 .f32`.
struct Specifiers {
    Variable variable;
    bool isRegister = false;
    uint32_t vectorLength = 1;
};

/// Stops at a name, or at `.func` or `.entry`.
Specifiers parseSpecifiers(Lexer &lexer);
/// Reads a name and its array extents.
Variable parseDeclarator(Lexer &lexer, const Specifiers &specifiers);
/// Reads `= …` if it is there.
void parseInitializer(Lexer &lexer, const Symbols &symbols, Variable &variable);

} // namespace wg::ptx
