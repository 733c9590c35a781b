#pragma once

#include "core/cpu/lower/Ir.h"

#include <array>
#include <functional>

namespace wg::cpu::lower {

class Symbols;

/// Drops the blocks that cannot be reached, and orders the others so that lower ones should run first. Unless
/// `literal`, it also takes out jumps to jumps and joins blocks that always follow one another.
void arrangeBlocks(Routine &routine, bool literal);

/// Gives each register that may be read before it is written an Undefine node at the entry.
void markUndefined(Routine &routine);

/// Removes copies and unused results. markUndefined must have run.
void simplify(Routine &routine);

/// Replaces branches around a few plain computations by choices between their results. True if there were any; the
/// blocks must then be arranged again. markUndefined must have run.
bool flattenBranches(Routine &routine, Symbols &symbols);

/// Sets Op::hasUnseenNanBits.
void markUnseenNanBits(Routine &routine);

/// By register, how often it is among the nodes' inputs, or their outputs.
std::vector<uint32_t> countRefs(const Routine &routine, std::vector<Ref> Node::*list);

/// Gives a recursive routine its frame on the stack, and saves its registers there around each call that can come
/// back into a routine with the same slots.
void makeReentrant(Routine &routine, Symbols &symbols, const std::function<bool(uint32_t callee)> &sharesSlots);

/// A number of slots, by Width.
using SlotCounts = std::array<uint32_t, 3>;

struct Allocation {
    SlotCounts temporaries{};
    SlotCounts persistentEnd{};
    std::vector<std::vector<Ref>> live; ///< By block: the persistent slots that are live at its start.
};

/// Turns every Register into a Temporary or a Persistent. The latter are numbered from `persistentStart`.
Allocation allocateSlots(Routine &routine, SlotCounts persistentStart, bool literal);

} // namespace wg::cpu::lower
