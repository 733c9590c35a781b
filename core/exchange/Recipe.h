#pragma once

#include "core/lab/Helpers.h"
#include "core/lab/Signature.h"
#include "core/lab/Steps.h"

namespace wg::exchange {

/// A lab that has no errors, with what the compiler knows of it.
struct CompiledLab {
    struct Kernel {
        lab::Signature signature;
        std::string symbol;
        std::vector<uint32_t> alignments; ///< Of its parameters.
        uint32_t staticSharedBytes = 0;
    };

    lab::Plan plan;
    std::map<std::string, Kernel> kernels;        ///< By Launch::kernel.
    std::map<std::string, std::string> variables; ///< The symbol of each buffer that is a variable of the source.
};

/// What an exported lab does, in either language.
struct Recipe {
    struct Launch : lab::Launch {
        std::vector<lab::BoundArgument> bound;
        std::vector<std::string> counters; ///< For each of those, the Loop::counter that it passes, or nothing.
        bool optsIntoSharedMemory = false;
    };
    struct Loop {
        int64_t count = 0;
        std::string counter;
    };
    struct LoopEnd {
    };
    using Line = std::variant<Launch, lab::Swap, Loop, LoopEnd>;

    struct DataFile {
        std::string name;
        size_t buffer = 0;
        const lab::Expectation *expectation = nullptr; ///< Null for a fill.
    };

    /// Numbers of one type, `stride` bytes apart, that share a tolerance.
    struct Field {
        std::string name;
        buffer::Scalar scalar = buffer::Scalar::F32;
        uint32_t offset = 0;
        uint32_t stride = 0;
        double rtol = 0;
        std::optional<double> atol; ///< Without it, `rtol` times the root mean square.
    };

    Recipe(const CompiledLab &lab, const std::string &stem);

    std::vector<Field> fields(const lab::Buffer &buffer) const;
    /// The lines that include the headers of the 16-bit floats, if any buffer has those.
    std::string extraIncludes() const;

    const CompiledLab &lab;
    const lab::Plan &plan;
    std::string stem;
    std::string source;                     ///< The lab's, with its directives as plain comments.
    std::string helperSource;               ///< Every fill and `expect` is a kernel, so both languages share them.
    std::vector<lab::HelperKernel> helpers; ///< In the order to run.
    std::vector<DataFile> files;
    std::vector<Line> lines;
};

/// Kernels that give the numbers of buffer::fill, added to the recipe.
void addFillKernels(Recipe &recipe);

/// As a launch has it: "128" or "dim3(16, 16, 1)".
std::string dim3Text(Dim3 size);

std::string writeProgram(const Recipe &recipe);
std::string writeScript(const Recipe &recipe);

} // namespace wg::exchange
