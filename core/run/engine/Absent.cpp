// Lets the command line link until core/check and core/host are built.
#include "core/host/HostFunctions.h"
#include "core/run/engine/Jobs.h"

#ifndef HAS_check
namespace wg::run {
void prepareChecks(Workbench &, const Request &, const ProgressSink &) {}
CheckReport checkLab(Workbench &, const Request &, const ProgressSink &)
{
    return {};
}
} // namespace wg::run
#endif
#ifndef HAS_host
namespace wg::host {
std::optional<CompilerInfo> findCompiler()
{
    return {};
}
std::string missingCompilerMessage()
{
    return "Host code is not built in.";
}
struct HostFunctions::Private {
    std::vector<Diagnostic> diagnostics{{Severity::Warning, {}, 0, 0, missingCompilerMessage()}};
};
HostFunctions::HostFunctions(const Request &, const std::stop_token &) : m_private(new Private) {}
HostFunctions::~HostFunctions() = default;
bool HostFunctions::isBuilt() const
{
    return false;
}
const std::vector<Diagnostic> &HostFunctions::diagnostics() const
{
    return m_private->diagnostics;
}
double HostFunctions::call(size_t, std::span<void *const>)
{
    return 0;
}
} // namespace wg::host
#endif
