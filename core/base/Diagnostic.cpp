#include "core/base/Diagnostic.h"

#include "core/base/FirstError.h"

namespace wg {

bool hasErrors(const std::vector<Diagnostic> &diagnostics)
{
    return firstError(diagnostics) != nullptr;
}

Error::Error(const std::string &message, int line, int column)
    : Error(Diagnostic{.line = line, .column = column, .message = message})
{}

Error::Error(Diagnostic diagnostic) : std::runtime_error(diagnostic.message), m_diagnostic(std::move(diagnostic)) {}

} // namespace wg
