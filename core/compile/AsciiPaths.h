#pragma once

#include "core/compile/Nvrtc.h"

#include <functional>

namespace wg::compile {

/// On Windows, NVRTC reads paths and code in the system's old code page, which may lack their letters. This has
/// `compile` do the job with ASCII in their place, and puts the real paths back in the result. Any thread may call it.
NvrtcResult withAsciiPaths(NvrtcJob job, const std::function<NvrtcResult(const NvrtcJob &)> &compile);

} // namespace wg::compile
