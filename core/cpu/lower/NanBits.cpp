#include "core/cpu/lower/Passes.h"
#include "core/cpu/native/Loop.h"

namespace wg::cpu::lower {

void markUnseenNanBits(Routine &routine)
{
    std::vector<bool> isSeen(routine.registers.size());
    const auto seen = [&](Ref ref) { return !ref.isRegister() || isSeen[ref.index]; };
    const auto showsInputs = [&](const Node &node) {
        if (node.op.kind == OpKind::Move || node.op.algebra == Algebra::Select)
            return seen(node.outputs[0]);
        const native::Form *form =
            node.op.type == ptx::Type::F32 ? native::findForm(node.op.spelling, native::Target::Avx512) : nullptr;
        return !form || !native::ignoresNanBits(*form);
    };
    for (bool changed = true; changed;) {
        changed = false;
        for (auto block = routine.blocks.rbegin(); block != routine.blocks.rend(); ++block) {
            for (auto node = block->nodes.rbegin(); node != block->nodes.rend(); ++node) {
                node->op.hasUnseenNanBits = node->outputs.size() == 1 && !seen(node->outputs[0]);
                for (const Ref input : node->inputs)
                    if (!seen(input) && showsInputs(*node))
                        changed = isSeen[input.index] = true;
            }
        }
    }
}

} // namespace wg::cpu::lower
