#pragma once

#include "app/cli/Options.h"
#include "core/run/Report.h"

namespace wg::cli {

/// Does the command in workers, and prints its answer. It needs a QCoreApplication. Throws Error if it cannot begin.
run::Status carryOut(Options options);

/// Prints why a command could not be done.
void printFailure(const Diagnostic &diagnostic, const std::string &file, bool asJson);

} // namespace wg::cli
