#include "core/cpu/lower/Liveness.h"

namespace wg::cpu::lower {

Liveness::Liveness(const Routine &routine) : bits(routine.registers.size())
{
    std::vector<const Block *> lastWrittenIn(routine.registers.size());
    for (const Block &block : routine.blocks) {
        for (const Node &node : block.nodes) {
            for (const Ref input : node.inputs) {
                if (input.isRegister() && lastWrittenIn[input.index] != &block && !bits[input.index]) {
                    bits[input.index] = uint32_t(crossing.size());
                    crossing.push_back(input);
                }
            }
            for (const Ref output : node.outputs)
                if (output.isRegister())
                    lastWrittenIn[output.index] = &block;
        }
    }

    before.assign(routine.blocks.size(), BitSet(crossing.size()));
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t index = routine.blocks.size(); index-- > 0;) {
            const Block &block = routine.blocks[index];
            BitSet live = after(block);
            for (auto node = block.nodes.rbegin(); node != block.nodes.rend(); ++node)
                stepBack(*node, live);
            changed |= live != before[index];
            before[index] = std::move(live);
        }
    }
}

BitSet Liveness::after(const Block &block) const
{
    BitSet live(crossing.size());
    for (const uint32_t successor : block.successors())
        live |= before[successor];
    return live;
}

void Liveness::stepBack(const Node &node, BitSet &live) const
{
    for (const Ref output : node.outputs)
        if (const auto bit = bitOf(output))
            live.reset(*bit);
    for (const Ref input : node.inputs)
        if (const auto bit = bitOf(input))
            live.set(*bit);
}

} // namespace wg::cpu::lower
