#pragma once

#include "core/compile/Compile.h"
#include "core/host/Condense.h"
#include "core/host/Toolchain.h"

#include <functional>
#include <tuple>

namespace wg::program {

using Code = std::shared_ptr<const compile::Result>;

struct Source {
    std::string text; ///< As compile::decodeSource() gives it.
    std::string path;
};

struct BuildRequest {
    std::vector<Source> sources; ///< The first is the main one: diagnostics and findings in it have an empty file.
    /// The options, architecture, build and output of the device code.
    compile::Request device;
    /// Compiles device code, perhaps from a cache. It is called on the calling thread.
    std::function<Code(const compile::Request &)> compile;
    /// Arrays of the main source whose last values are wanted. See Outcome::hostArrays.
    std::vector<std::string> capturedArrays;
    bool links = true; ///< Off where only diagnostics are wanted.
};

/// One source, built.
struct Unit {
    std::string file; ///< Empty for the main source.
    compile::Request request;
    Code code;               ///< Null if it has no device code, or that is linked into another unit's.
    uint32_t deviceUnit = 0; ///< The unit whose `code` has its kernels and variables.
    host::Condensed lines;
    /// By the name that a kernel's host side gives.
    std::map<std::string, const compile::Kernel *, std::less<>> kernels;
    /// The calls whose result is thrown away: file, line and function.
    std::vector<std::tuple<std::string, int, std::string>> uncheckedCalls;

    host::Place placeOf(std::string_view compiledFile, int compiledLine) const;
};

struct Program {
    std::vector<Unit> units;
    host::Artifact executable;
    std::vector<Diagnostic> diagnostics;
    std::vector<std::string> files; ///< The further sources, and all local headers.
    bool readsInput = false;

    bool succeeded() const { return !hasErrors(diagnostics); }
};

/// Builds device code with NVRTC and host code with the system's compiler, side by side. Nothing of the user's runs.
/// Every failure is a diagnostic.
Program build(const BuildRequest &request);

} // namespace wg::program
