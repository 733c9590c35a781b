#pragma once

#include "core/device/Properties.h"

namespace wg::gpu {

/// These ask the driver and make no context. They throw Error like driver().
int cardCount();
device::Properties cardProperties(int ordinal);

} // namespace wg::gpu
