#pragma once

#include "core/lab/Plan.h"

namespace wg::lab {

/// Whether the directives show that a sweep's values are ways to solve one problem, so that their times may be ranked:
/// either they share the same threads out among other blocks, or all are held to the same expected values.
/// It looks at the first and the last value, and not at the buffers' sizes.
bool keepsProblem(const std::string &source, const Sweep &sweep);

} // namespace wg::lab
