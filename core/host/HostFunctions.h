#pragma once

#include "core/base/Diagnostic.h"
#include "core/host/Toolchain.h"

#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>

namespace wg::host {

/// One `host FUNCTION(ARGS)` line. Only the arguments' types are compiled in, so new values need no new build.
struct Call {
    std::string function;
    /// C++ types: "float *" or "Particle *" for a buffer; "int", "long long" or "double" for a number.
    std::vector<std::string> argumentTypes;
    int line = 0; ///< The directive's: a call that C++ refuses is reported there.

    bool operator==(const Call &) const = default;
};

struct Request {
    std::string source; ///< As compile::decodeSource() gives it, device code and all.
    std::string path;
    std::vector<std::string> options; ///< The lab's; those that mean something to a host compiler are used.
    std::vector<Call> calls;

    bool operator==(const Request &) const = default;
};

/// A source's host code, built. One thread uses it at a time.
class HostFunctions
{
public:
    /// Compiles, or finds the code in the cache. None of the user's code runs, so it may be done ahead of Run, on any
    /// thread. With no compiler, the one diagnostic is a warning and isBuilt() is false.
    explicit HostFunctions(const Request &request, const std::stop_token &stop = {});
    ~HostFunctions();

    bool isBuilt() const;
    const std::vector<Diagnostic> &diagnostics() const;

    /// Runs Request::calls[index] in this process and returns its milliseconds. The first call loads the code, which
    /// runs the source's static initialisers. Each of `arguments` points at a value of that argument's type (so for a
    /// buffer, at the pointer). An exception from the user's code becomes an Error at the directive's line.
    double call(size_t index, std::span<void *const> arguments);

private:
    struct Private;
    std::unique_ptr<Private> m_private;
};

} // namespace wg::host
