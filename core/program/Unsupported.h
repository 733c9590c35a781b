#pragma once

#include "core/base/Diagnostic.h"
#include "core/compile/scan/Scan.h"

namespace wg::program {

/// Names the first thing in a source that Warpglass cannot run yet. What a conditional may switch off counts only if
/// `log`, that of a failed build, speaks of it.
std::optional<Diagnostic> findUnsupported(const compile::Scan &scan, std::string_view log);
std::string unsupportedMessage(std::string_view feature);

/// If the diagnostic is of a header that was not found, it comes to say what that header is and what to do.
void explainMissingHeader(Diagnostic &diagnostic);

} // namespace wg::program
