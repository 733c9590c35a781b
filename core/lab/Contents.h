#pragma once

#include "core/lab/Plan.h"

// Each writes the buffer's bytes, and throws Error at the directive's place.

namespace wg::lab {

/// What it holds before the first launch. Its source is not a helper kernel.
void fillBuffer(const Plan &plan, const Buffer &buffer, std::byte *to);
/// The host's values. It has a path.
void readExpected(const Plan &plan, const Expectation &expectation, std::byte *to);

} // namespace wg::lab
