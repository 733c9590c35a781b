#pragma once

#include "core/cpu/Observer.h"

namespace wg::check {

struct WatchedLaunch;

/// An observer that makes every check. `launch` must outlive it.
std::unique_ptr<cpu::Observer> makeWatcher(WatchedLaunch &launch);

} // namespace wg::check
