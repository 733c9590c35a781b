#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace wg::os {
class ScratchFile;
}

namespace wg::host {

struct CompilerInfo {
    std::string program;
    std::string version;
};

/// The system's C++ compiler, if it has one.
std::optional<CompilerInfo> findCompiler();
/// The same question, without starting it.
bool hasCompiler();
/// One sentence on what is missing and what to do, for when there is none.
std::string missingCompilerMessage();

/// What the system's compiler made. Its file lasts at least as long as a copy of this does.
struct Artifact {
    std::string path; ///< Empty if the step failed.
    std::string log;
    std::string key; ///< A digest of all that it was made from.
    std::shared_ptr<os::ScratchFile> scratch;

    explicit operator bool() const { return !path.empty(); }
};

// Each of these finds its result in the cache, or runs the compiler. None leaves a temporary file, even if it is
// killed. They need hasCompiler(). Any thread may call them.

Artifact compileObject(const std::string &source, const std::vector<std::string> &options, const std::stop_token &stop);
Artifact compileCObject(const std::string &source, const std::vector<std::string> &options);
Artifact link(const std::vector<Artifact> &objects, const std::vector<std::string> &options,
              const std::stop_token &stop);

/// The lines of an executable's code at these addresses, in the same order, as "file:line". Empty if that is unknown.
std::vector<std::string> linesAt(const Artifact &executable, const std::vector<uint64_t> &addresses);

} // namespace wg::host
