#pragma once

#include "app/cli/Options.h"
#include "core/run/Report.h"

namespace wg::cli {

// Each throws Error, and replaces no file without --force.

/// Saves the request's source, which has been made from a script.
run::Status importLab(const Options &options);
run::Status exportLab(const Options &options, const run::Compilation &compilation);

} // namespace wg::cli
