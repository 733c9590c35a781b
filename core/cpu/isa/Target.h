#pragma once

#include "core/cpu/isa/Lane.h"

namespace wg::cpu::isa {

/// The SIMD target that Highway dispatches to, such as HWY_AVX2.
int64_t dispatchedTarget();

/// Whether that target fuses a multiplication and an addition. Without that std::fma is a library's, and not every
/// library's is exact.
bool hasFusedMultiplyAdd();

/// For this thread's vector arithmetic. Everything else takes it to be Modes::Nearest.
void setHostRounding(Modes::Rounding rounding);

} // namespace wg::cpu::isa
