#pragma once

#include "core/compile/scan/Scan.h"

namespace wg::compile {

/// What stands in for the standard headers, which NVRTC lacks. Every line costs compile time, so it has only the
/// names that the device code uses and does not define itself.
std::string makePrelude(const Scan &scan, const Reach &deviceCode);

/// Whether a name is one of <math.h>, or of what CUDA adds to it.
bool isMathName(std::string_view name);

} // namespace wg::compile
