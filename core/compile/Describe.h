#pragma once

#include "core/compile/Compile.h"
#include "core/compile/scan/Scan.h"
#include "core/ptx/Module.h"

namespace wg::compile {

/// Fills in the result's kernels and variables from symbols and tokens, which is enough for built-in types and costs
/// no second compile. Returns whether that told all that the request wants.
bool describeBySymbols(Result &result, const ptx::Module &module, const Scan &scan, const Request &request);

/// What to append to the source so that a debug build describes Request::types.
std::string typeProbes(const Request &request, const std::string &fileName);
/// Completes what describeBySymbols() began, from a debug build that had the probes.
void describeByDebugInfo(Result &result, const ptx::Module &debugModule, const Request &request);

} // namespace wg::compile
