#include "core/base/Diagnostic.h"

#include <algorithm>

namespace wg {

bool hasErrors(const std::vector<Diagnostic> &diagnostics)
{
    return std::any_of(diagnostics.begin(), diagnostics.end(),
                       [](const Diagnostic &diagnostic) { return diagnostic.severity == Severity::Error; });
}

Error::Error(const std::string &message, int line, int column)
    : Error(Diagnostic{.line = line, .column = column, .message = message})
{}

Error::Error(Diagnostic diagnostic) : std::runtime_error(diagnostic.message), m_diagnostic(std::move(diagnostic)) {}

} // namespace wg
