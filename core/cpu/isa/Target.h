#pragma once

#include <cstdint>

namespace wg::cpu::isa {

/// The SIMD target that Highway dispatches to, such as HWY_AVX2.
int64_t dispatchedTarget();

/// Whether that target fuses a multiplication and an addition. Without that std::fma is a library's, and not every
/// library's is exact.
bool hasFusedMultiplyAdd();

} // namespace wg::cpu::isa
