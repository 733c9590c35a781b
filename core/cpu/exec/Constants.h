#pragma once

#include "core/cpu/exec/Value.h"

namespace wg::cpu {

class LaunchState;
struct Constant;
struct Workshop;

/// A constant's value in a gang whose first block is block 0.
Value valueOf(const Constant &constant, Workshop &workshop, const LaunchState &launch);

} // namespace wg::cpu
