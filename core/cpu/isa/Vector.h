#pragma once

// A source that includes this must be kept out of the unity build.

#include "core/cpu/isa/Form.h"
#include "core/cpu/isa/Target.h"

// Before any target's options are in force.
#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/isa/Chunks-inl.h"
#include <hwy/foreach_target.h>

#include "core/cpu/isa/Chunks-inl.h"

namespace wg::cpu::isa {

/// Calls `pick` with the Loops of the dispatched target, and with whether that is more than the baseline.
template <auto meaning, uint32_t variant, class Pick>
auto onTarget(Pick pick)
{
#if HWY_TARGETS & HWY_AVX3
    if (dispatchedTarget() == HWY_AVX3)
        return pick(N_AVX3::Loops<meaning, variant>(), std::true_type());
#endif
#if HWY_TARGETS & HWY_AVX2
    if (dispatchedTarget() == HWY_AVX2)
        return pick(N_AVX2::Loops<meaning, variant>(), std::true_type());
#endif
    return pick(HWY_NAMESPACE::Loops<meaning, variant>(), std::false_type());
}

/// One variant of a meaning, with a vector function. `patterns` are those of Loops::hot.
/// The meaning must be free of loops and of branches that cannot become selections.
template <auto meaning, uint32_t variant = 0, unsigned... patterns>
Functions vectorised()
{
    return onTarget<meaning, variant>([]<class Loops, class IsWide>(Loops, IsWide) -> Functions {
        if constexpr (IsWide::value && sizeof...(patterns) > 0)
            return {&Loops::scalar, &Loops::template hot<patterns...>, variant};
        else
            return {&Loops::scalar, &Loops::general, variant};
    });
}

/// A rounding mode of a meaning that is one IEEE operation. `flags` are the rest of its variant.
template <auto meaning, uint32_t flags>
Functions directed(Modes::Rounding rounding)
{
    Functions functions = scalar<meaning>(flags | rounding);
    functions.vector = onTarget<meaning, flags>([]<class Loops>(Loops, auto) { return &Loops::directed; });
    return functions;
}

/// For a meaning that no vector instruction has, and a `shortcut` that equals it while the inputs fit in `bits` bits.
template <auto meaning, auto shortcut, unsigned bits>
Functions vectorisedWhileSmall()
{
    return onTarget<meaning, 0>([]<class Loops>(Loops, auto) -> Functions {
        return {&Loops::scalar, &Loops::template small<shortcut, bits>, 0};
    });
}

/// For the instructions that kernels spend their time in. Narrow types are never among them.
template <auto meaning, uint32_t variant = 0>
Functions hot()
{
    using M = Meaning<meaning>;
    using First = typename M::template Parameter<0>;
    if constexpr (sizeof(First) < 4)
        return vectorised<meaning, variant>();
    else if constexpr (M::inputCount == 1)
        return vectorised<meaning, variant, 0>();
    else if constexpr (M::inputCount == 2)
        return vectorised<meaning, variant, 0, 2, 1>();
    else if constexpr (std::is_same_v<typename M::template Parameter<2>, bool>)
        return vectorised<meaning, variant, 0, 1, 2, 3>();
    else
        return vectorised<meaning, variant, 0, 1, 2, 4, 6, 5>();
}

/// Vectorised if `variant` is one of `common`, and scalar otherwise.
template <auto meaning, uint32_t... common>
Functions vectorisedFor(uint32_t variant)
{
    Functions functions = scalar<meaning>(variant);
    ((variant == common ? void(functions = vectorised<meaning, common>()) : void()), ...);
    return functions;
}

} // namespace wg::cpu::isa
