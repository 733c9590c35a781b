#pragma once

#include "core/device/Device.h"

namespace wg::device {

/// Names the limit that a launch of this shape breaks, if there is one.
std::optional<std::string> brokenLimit(const Properties &device, const KernelResources &kernel, Dim3 grid, Dim3 block,
                                       uint64_t dynamicSharedBytes);

} // namespace wg::device
