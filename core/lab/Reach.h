#pragma once

#include "core/lab/Plan.h"

namespace wg::lab {

/// The largest subscript that a kernel's body seems to give each name, with every index at its largest. `known` has
/// the parameters and built-in variables, such as "threadIdx.x". What depends on data or on calls is left out.
std::map<std::string, int64_t> estimateReach(const Plan &plan, const Part &body, std::map<std::string, int64_t> known);

} // namespace wg::lab
