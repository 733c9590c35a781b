#include "core/cpu/isa/Target.h"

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

bool hasFusedMultiplyAdd()
{
    return HWY_ARCH_ARM_A64 || dispatchedTarget() & (HWY_AVX3 | HWY_AVX2);
}

} // namespace wg::cpu::isa
#endif
