#pragma once

#include "core/base/Diagnostic.h"
#include "core/compile/Signature.h"

#include <map>
#include <string_view>

namespace wg::compile {

enum class Build : uint8_t {
    Optimized, ///< With line information. Results and timings come from it.
    Debug,     ///< `-G`. Checks and stepping use it.
};

enum class Output : uint8_t {
    Diagnostics, ///< Syntax and types only: the quickest, for use while typing. No code and no kernels.
    Ptx,
    Cubin, ///< PTX too, and the kernels' resources.
};

/// A name that the lab uses. If it is wrong, the diagnostic points here.
struct Name {
    std::string text;
    int line = 0;
    int column = 0;

    bool operator==(const Name &) const = default;
};

struct Request {
    std::string source; ///< As decodeSource() gives it, host code and all.
    std::string path;   ///< The source's file, if it has one. Local headers are found beside it.
    std::vector<std::string> options;
    int architecture = 80; ///< 10 × major + minor.
    Build build = Build::Optimized;
    Output output = Output::Ptx;
    /// Kernels as launches name them, such as "course::pack<true>". This is what instantiates templates.
    std::vector<Name> kernels;
    /// Types of the source whose layout is wanted. Leave out the built-in ones: a layout may cost a second compile.
    std::vector<Name> types;
    /// Names that may be variables of the source, such as all the lab's buffers. Those that are not are no error.
    std::vector<std::string> variables;
    /// Off where the caller needs only the code, which can save a second compile.
    bool wantsSignatures = true;
    int optionsLine = 0; ///< Where an option that NVRTC refuses is reported.
    /// Texts to read in place of these files, by their paths in Result::headers.
    std::map<std::string, std::string> unsavedHeaders;

    bool operator==(const Request &) const = default;
};

struct Result {
    /// Those of the source itself have an empty `file`.
    std::vector<Diagnostic> diagnostics;
    std::string ptx; ///< The source itself is its `.file` 1.
    std::string cubin;
    std::vector<Kernel> kernels; ///< All that were compiled, in source order.
    std::vector<Variable> variables;
    std::map<std::string, std::string> symbols; ///< For each of Request::kernels, by its text.
    std::map<std::string, Type> types;          ///< For each of Request::types, by its text.
    std::vector<std::string> headers;           ///< The local headers that were read. If one changes, this is stale.
    double milliseconds = 0;

    bool succeeded() const { return !hasErrors(diagnostics); }
    /// By one of Request::kernels, by its name or by its symbol; null if there is none.
    const Kernel *findKernel(std::string_view name) const;
    const Variable *findVariable(std::string_view name) const;
};

/// Compiles the device code of a source. Every failure, a missing NVRTC included, is a diagnostic.
/// It blocks, and on a pathological source it may never return: call it in a worker. Any thread may call it.
Result compile(const Request &request);

/// Loads NVRTC and compiles a trifle, so that a spare worker's first compile is as quick as its later ones.
void warmUp();

struct CompilerInfo {
    int major = 0;
    int minor = 0;
    std::string library;
    std::vector<std::string> includeDirectories; ///< Of NVIDIA's headers; empty if there are none.
    std::vector<int> architectures;
};

/// Loads NVRTC. Throws Error, with one sentence on what to do, if there is none.
const CompilerInfo &compilerInfo();

} // namespace wg::compile
