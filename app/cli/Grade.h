#pragma once

#include "app/cli/Listing.h"
#include "app/cli/Options.h"
#include "core/run/Report.h"

namespace wg::cli {

/// Judges the submissions under the request's directives, and writes the results. Throws Error.
run::Status grade(const Options &options, const Listing &listing);

} // namespace wg::cli
