#pragma once

#include "core/cpu/program/Op.h"

namespace wg::cpu::lower {

Algebra algebraOf(const ptx::Instruction &instruction, const isa::Operation &operation);

} // namespace wg::cpu::lower
