#pragma once

#include "core/compile/Log.h"
#include "core/compile/scan/Scan.h"

namespace wg::compile {

/// The log as the user should see it: each problem once, at a place in their own files, with a hint as its first note
/// where the cause is a common one.
std::vector<Diagnostic> explainLog(const Log &log, const Scan &scan, const Request &request);

/// Rewords a diagnostic, or adds a hint, if its cause is a common one. `file` indexes the scan's files.
void addHint(Diagnostic &diagnostic, const Scan &scan, uint32_t file);
/// Why a launch cannot have this kernel, given NVRTC's own complaint.
std::string explainKernelName(const std::string &name, const std::string &complaint, const Scan &scan);

} // namespace wg::compile
