#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace wg::test {

/// Calls `check` once for each SIMD target that this processor has, with that target chosen.
template <class Check>
void onEachSimdTarget(Check check)
{
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        check();
    }
    hwy::SetSupportedTargetsForTest(0);
}

} // namespace wg::test
