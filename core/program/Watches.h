#pragma once

#include "core/compile/scan/Rewriter.h"
#include "core/compile/scan/Scan.h"
#include "core/host/Condense.h"

namespace wg::program {

/// Makes host code tell the runtime where its arrays end, and when it uses a variable of the device. The tokens only
/// suggest where, and the runtime goes by addresses, so a wrong guess finds nothing or does not compile.
/// Returns the lines that were changed.
std::vector<host::Place> addWatches(const compile::Scan &scan, compile::Rewriter &rewriter);

} // namespace wg::program
