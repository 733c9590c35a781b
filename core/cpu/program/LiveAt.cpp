#include "core/cpu/program/LiveAt.h"

#include "core/cpu/program/Program.h"

namespace wg::cpu {

std::vector<bool> liveAt(const Program &program, const Op &op)
{
    std::vector<bool> live(program.widths.size());
    std::vector<bool> isOverwritten(live.size());
    const auto read = [&](std::span<const Slot> slots) {
        for (const Slot slot : slots)
            live[slot] = live[slot] || !isOverwritten[slot];
    };
    const auto goOnAt = [&](size_t index) {
        read(program.live[index].own);
        read(program.live[index].inCallers);
    };
    size_t index = program.indexOf(op);
    for (; !program.ops[index].beginsBlock; ++index) {
        const Op &next = program.ops[index];
        read(next.inputs);
        for (const Slot slot : next.outputs)
            isOverwritten[slot] = true;
        switch (next.kind) {
        case OpKind::Exit:
        case OpKind::Trap: return live;
        case OpKind::Jump: goOnAt(next.target); return live;
        case OpKind::Branch: goOnAt(next.target); break;
        case OpKind::Call:
        case OpKind::Return:
        case OpKind::Switch:
            for (Slot slot = program.firstPersistent; slot < live.size(); ++slot)
                read({&slot, 1});
            return live;
        default: break;
        }
    }
    goOnAt(index);
    return live;
}

} // namespace wg::cpu
