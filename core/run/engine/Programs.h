#pragma once

#include "core/program/Build.h"
#include "core/program/Recording.h"
#include "core/run/engine/Workbench.h"

namespace wg::run {

// The jobs of Jobs.h for a whole program. These throw Error.

/// The host's compiler is asked too. While only kernels change, its answer is in the cache.
Compilation compileProgram(Workbench &bench, const Request &request, const ProgressSink &progress);
void prepareProgram(Workbench &bench, const Request &request, const ProgressSink &progress);
/// With a recording and a launch limit in the request, it replays on the CPU device and runs no host code.
void runProgram(Workbench &bench, const Request &request, const ProgressSink &progress, Report &report);
/// Replays the request's recording under the checks.
CheckReport checkProgram(Workbench &bench, const Request &request, const ProgressSink &progress);

/// The PTX of each of a recording's units, for the CPU device.
std::vector<program::Code> compileRecorded(CompileCache &cache, const program::Recording &recording,
                                           compile::Build build);
/// It covers as many whole elements as there are.
buffer::Layout layoutOf(const program::Allocation &allocation, const ProgramRequest &request);

} // namespace wg::run
