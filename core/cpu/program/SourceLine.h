#pragma once

#include <string>

namespace wg::ptx {
struct Instruction;
}

namespace wg::cpu {

struct Op;
struct Program;

struct SourceLine {
    std::string file; ///< Empty for the source itself, which is `.file` 1.
    int line = 0;
};

/// The line to show for an instruction: where a header's function was inlined, the line that called it.
SourceLine sourceLineOf(const Program &program, const ptx::Instruction &instruction);
/// Likewise; an op without a line takes that of the nearest op before it in its function, or else after it.
SourceLine sourceLineOf(const Program &program, const Op &op);

} // namespace wg::cpu
