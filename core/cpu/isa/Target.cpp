#include "core/cpu/isa/Target.h"

#include <cfenv>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/isa/Target.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace wg::cpu::isa::HWY_NAMESPACE {

int64_t target()
{
    return HWY_TARGET;
}

} // namespace wg::cpu::isa::HWY_NAMESPACE

#if HWY_ONCE
namespace wg::cpu::isa {

HWY_EXPORT(target);

int64_t dispatchedTarget()
{
    return HWY_DYNAMIC_DISPATCH(target)();
}

void setHostRounding(Modes::Rounding rounding)
{
#if HWY_ARCH_X86_64
    // fesetround() reads the control register first, which costs more than a block's arithmetic.
    static constexpr unsigned directions[] = {_MM_ROUND_NEAREST, _MM_ROUND_TOWARD_ZERO, _MM_ROUND_DOWN, _MM_ROUND_UP};
    _mm_setcsr(_MM_MASK_MASK | _MM_EXCEPT_MASK | directions[rounding]);
#else
    static constexpr int directions[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    std::fesetround(directions[rounding]);
#endif
}

bool hasFusedMultiplyAdd()
{
    return HWY_ARCH_ARM_A64 || dispatchedTarget() & (HWY_AVX3 | HWY_AVX2);
}

} // namespace wg::cpu::isa
#endif
