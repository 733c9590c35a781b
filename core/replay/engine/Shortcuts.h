#pragma once

#include "core/check/kernel/Kernel.h"

namespace wg::replay {

/// Makes a literal kernel's program jump over the loops that have no bearing on where it stores through `sources`, such
/// as one that only sums. What it then stores is wrong, but it stores to the same places. False if there are no such
/// loops.
bool skipLoops(cpu::Program &program, const check::Kernel &kernel, check::Sources sources);

} // namespace wg::replay
