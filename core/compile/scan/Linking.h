#pragma once

#include "core/compile/scan/Includes.h"
#include "core/compile/scan/Scan.h"

#include <span>

namespace wg::compile {

/// Whether one of these sources declares a `__device__` function or a device variable that only another defines.
bool sharesDeviceCode(std::span<const Scan *const> sources);

/// One text for the device code of several sources, which stands in for linking it. Each keeps its macros, constants
/// and static functions to itself, and what two of them have from one header is there once.
std::string joinSources(const std::vector<Unit> &sources);

} // namespace wg::compile
