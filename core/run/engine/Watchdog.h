#pragma once

#include "core/run/engine/HostValues.h"

namespace wg::run {

/// A warning, if a launch is likely to outlast the watchdog of this card. A GPU cannot be asked without the risk, so a
/// large launch is tried on the CPU device for a moment, and its pace is scaled to the card. `values` is filled.
std::optional<Diagnostic> watchdogWarning(const device::Properties &card, const Build &build, HostValues &values);

} // namespace wg::run
