#pragma once

#include "core/cells/Plane.h"

#include <functional>
#include <stop_token>

namespace wg::cells {

/// How many cells are read at once: enough to hide the calls, and few enough to stay in the second-level cache.
inline constexpr uint64_t pieceCells = 8192;

/// Calls `work` for 0 to `count` - 1 on all cores, each with scratch space, until it is asked to stop.
void forEachPiece(uint64_t count, const std::stop_token &stop, const std::function<void(uint64_t, Samples &)> &work);

} // namespace wg::cells
