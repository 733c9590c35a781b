#pragma once

#include "core/lab/Signature.h"

namespace wg::exchange {

/// A lab that has no errors, with what the compiler knows of it.
struct CompiledLab {
    struct Kernel {
        lab::Signature signature;
        std::string symbol;
    };

    lab::Plan plan;
    std::map<std::string, Kernel> kernels;        ///< By Launch::kernel.
    std::map<std::string, std::string> variables; ///< The symbol of each buffer that is a variable of the source.
};

/// Writes a PyCUDA script if the path ends in `.py`, and else a program for nvcc. Either fills the buffers, launches,
/// compares, and ends with status 1 after a mismatch. The values of each `file` go beside it, as plain binary.
/// Returns the paths that it wrote. Throws Error.
std::vector<std::string> exportLab(const CompiledLab &lab, const std::string &path);

} // namespace wg::exchange
