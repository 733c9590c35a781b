#pragma once

#include "core/run/Report.h"

namespace wg::exchange {

/// Writes one launch of a whole program as a lab at `path`, with its buffers as they were before it in files beside
/// that. `launch` counts from 0, `run` is the program's report, and `snapshot` the one after that launch.
/// Throws Error, with the reason, for a launch that a lab cannot express.
void writeLaunchAsLab(const std::string &path, uint64_t launch, const run::Report &run, const run::Report &snapshot);

} // namespace wg::exchange
