#pragma once

#include "core/lab/Lab.h"
#include "core/run/Request.h"

namespace wg::run {

/// Whether it has lines that launch or compare something.
bool saysWhatToRun(const lab::Lab &lab);

/// Whether the request is for a source with a main() and no lines that say how to launch its kernels. Throws Error if
/// the source is not text.
bool isProgram(const Request &request);

} // namespace wg::run
