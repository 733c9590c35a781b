#pragma once

#include "core/cpu/Observer.h"

#include <type_traits>

namespace wg::check {

constexpr unsigned runLanes = 16;

/// Calls `visit(count, lane, offset)` for the lanes of an access, in rising order. Where `runLanes` lanes touch
/// consecutive bytes it does so once for all. `count` is a compile-time constant, so loops over it become SIMD.
template <class Visit>
void forEachRun(const cpu::Access &access, Visit &&visit)
{
    for (unsigned word = 0; word < cpu::LaneMask::wordCount; ++word) {
        unsigned first = word * 64;
        for (uint64_t bits = access.lanes.words[word]; bits; bits >>= runLanes, first += runLanes) {
            const int32_t *offsets = access.offsets + first;
            if (uint16_t(bits) == UINT16_MAX) {
                uint32_t gaps = 0;
                uint32_t expected = offsets[0];
                for (unsigned lane = 0; lane < runLanes; ++lane, expected += access.bytes)
                    gaps |= uint32_t(offsets[lane]) ^ expected;
                if (!gaps) {
                    visit(std::integral_constant<unsigned, runLanes>(), first, uint64_t(access.base + offsets[0]));
                    continue;
                }
            }
            for (unsigned rest = uint16_t(bits); rest; rest &= rest - 1) {
                const unsigned lane = std::countr_zero(rest);
                visit(std::integral_constant<unsigned, 1>(), first + lane, uint64_t(access.base + offsets[lane]));
            }
        }
    }
}

} // namespace wg::check
