#pragma once

#include "core/lab/Plan.h"
#include "core/run/engine/MemoryPool.h"

#include <functional>

namespace wg::run {

// Each throws Error, with both sizes and the line of the first buffer that does not fit. Neither allocates.

void requireDeviceMemory(const lab::Plan &plan, uint64_t freeBytes, const std::string &deviceName);
/// `copies` says how many times each buffer will be held. Where memory is short, the pool gives up what is idle.
void requireHostMemory(const lab::Plan &plan, MemoryPool &pool, const std::function<uint64_t(size_t buffer)> &copies);

} // namespace wg::run
