#pragma once

#include "core/ptx/Module.h"

namespace wg::ptx {

class Lexer;

/// Reads a constant expression, which gives an Integer, a Float32 or a Float64.
Operand parseConstant(Lexer &lexer);
int64_t parseInteger(Lexer &lexer);
/// The `+4` or `-4` after an address; 0 if there is none.
int64_t parseOffset(Lexer &lexer);
/// One literal and no operators, for where `>` or `(` follows.
Operand parseLiteral(Lexer &lexer);

/// A constant's bits as a value of this type.
uint64_t constantBits(const Operand &constant, Type type);

} // namespace wg::ptx
