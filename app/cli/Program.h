#pragma once

#include "app/cli/Options.h"
#include "core/worker/Client.h"

namespace wg::cli {

/// Completes the request for a whole program: its paths, folder, shapes and comparisons. Throws Error for
/// options that only a program can have.
void completeProgramRequest(Options &options);

/// Passes standard input on to a program as it comes, if the program can read it.
void connectProgramInput(worker::Client &client, const Options &options);

} // namespace wg::cli
