#pragma once

#include "core/cpu/program/Op.h"

#include <optional>

namespace wg::check {

struct Kernel;

/// The indices of a loop's first op and of its jump back.
struct Loop {
    uint32_t first = 0;
    uint32_t last = 0;
};

/// The loop around the op `at`, whose function's ops end before `end`.
std::optional<Loop> innermostLoop(std::span<const cpu::Op> ops, uint32_t at, uint32_t end);

/// Fills in OpFacts::detours for `meetings`, which are among one function's ops [begin, end).
void findDetours(Kernel &kernel, uint32_t begin, uint32_t end, std::span<const uint32_t> meetings);

} // namespace wg::check
