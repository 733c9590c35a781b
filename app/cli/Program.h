#pragma once

#include "app/cli/Options.h"

namespace wg::cli {

/// Completes the request for a whole program: its paths, folder, input, shapes and comparisons. Throws Error for
/// options that only a program can have.
void completeProgramRequest(Options &options);

} // namespace wg::cli
