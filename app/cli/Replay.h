#pragma once

#include "app/cli/Listing.h"
#include "app/cli/Options.h"
#include "core/run/Report.h"

namespace wg::worker {
class Client;
}

namespace wg::cli {

// The commands that replay a lab. Each prints its answer.

run::Status explainCell(worker::Client &client, const Options &options, const Listing &listing);
run::Status traceThread(const Options &options, const Listing &listing);

} // namespace wg::cli
