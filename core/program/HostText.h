#pragma once

#include "core/compile/scan/Scan.h"
#include "core/program/Build.h"

namespace wg::program {

/// One source's host code, ready for the system's compiler.
struct HostText {
    std::string text;
    std::vector<std::string> options;
    host::Condensed lines;
    std::vector<std::tuple<std::string, int, std::string>> uncheckedCalls;
    bool defersLines = false;         ///< `__LINE__` is looked up at run time, which a constant expression cannot do.
    std::vector<host::Place> watched; ///< See addWatches().
};

struct HostTextOptions {
    size_t unit = 0;
    bool sharesVariables = false; ///< Other sources may name its device variables.
    /// Off, `__LINE__` is an ordinary constant, and a kernel that grows by a line costs a new build.
    bool defersLines = true;
    bool watches = true;
};

/// Throws Error for a captured array that the source does not have.
HostText makeHostText(const compile::Scan &scan, const BuildRequest &request, const HostTextOptions &options);

/// Whether it names something that reads standard input.
bool readsInput(const compile::Scan &scan);

/// nvcc builds a `.c` file as C. One that uses CUDA is built as the other sources are.
bool isPlainC(const compile::Scan &scan);
HostText makeCText(const compile::Scan &scan, const BuildRequest &request);

/// The source of the runtime that every program is linked with.
std::string runtimeSource();

} // namespace wg::program
