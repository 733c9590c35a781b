#include "core/cpu/lower/Emitter.h"
#include "core/cpu/lower/Liveness.h"
#include "core/cpu/lower/Passes.h"
#include "core/cpu/memory/ZeroedBytes.h"

#include <algorithm>
#include <utility>

namespace wg::cpu::lower {
namespace {

constexpr uint32_t savedRegisterBytes = 8;

/// Puts the nodes that `emit` makes before the node at `position` of a block.
template <class Emit>
void insertNodes(Emitter &emitter, uint32_t block, size_t position, const ptx::Instruction *instruction, Emit &&emit)
{
    std::vector<Node> &nodes = emitter.routine().blocks[block].nodes;
    const auto oldCount = ptrdiff_t(nodes.size());
    emitter.continueIn(block, false);
    emitter.setInstruction(instruction);
    emit();
    std::rotate(nodes.begin() + ptrdiff_t(position), nodes.begin() + oldCount, nodes.end());
}

void accessSaved(Emitter &emitter, OpKind kind, Ref value, uint32_t offset)
{
    Op &op = (kind == OpKind::Load ? emitter.add(kind, {value}, {stackPointer})
                                   : emitter.add(kind, {}, {stackPointer, value}))
                 .op;
    op.type = value.width == Width::DoubleWord ? ptx::Type::B64 : ptx::Type::B32;
    op.space = ptx::Space::Local;
    op.offset = offset;
    op.internal = true;
}

void saveRegister(Emitter &emitter, Ref value, uint32_t offset)
{
    if (value.width == Width::Bit)
        value = emitter.compute("selp.u32", {emitter.literal(1, Width::Word), emitter.literal(0, Width::Word), value});
    accessSaved(emitter, OpKind::Store, value, offset);
}

void restoreRegister(Emitter &emitter, Ref value, uint32_t offset)
{
    const Ref saved = value.width == Width::Bit ? emitter.routine().newRegister(Width::Word) : value;
    accessSaved(emitter, OpKind::Load, saved, offset);
    if (value.width == Width::Bit)
        emitter.move(value, emitter.compute("setp.ne.u32", {saved, emitter.literal(0, Width::Word)}));
}

} // namespace

void makeReentrant(Routine &routine, Symbols &symbols, const std::function<bool(uint32_t callee)> &sharesSlots)
{
    Emitter emitter(symbols, routine);
    const Liveness liveness(routine);
    const uint32_t savedStart = routine.frameBytes;
    for (uint32_t index = 0; index < routine.blocks.size(); ++index) {
        const Block &block = routine.blocks[index];
        const Node *call = block.lastIf(OpKind::Call);
        if (!call || std::none_of(call->targets.begin(), call->targets.end(), sharesSlots))
            continue;
        const auto forEachLive = [&](auto &&action) {
            uint32_t offset = savedStart;
            liveness.before[*block.next].forEach([&](uint32_t bit) {
                action(emitter, liveness.crossing[bit], std::exchange(offset, offset + savedRegisterBytes));
            });
            routine.frameBytes = std::max(routine.frameBytes, uint32_t(roundUp(offset, frameAlignment)));
        };
        const ptx::Instruction *instruction = call->op.instruction;
        insertNodes(emitter, index, block.nodes.size() - 1, instruction, [&] { forEachLive(saveRegister); });
        insertNodes(emitter, *block.next, 0, instruction, [&] { forEachLive(restoreRegister); });
    }

    // Even an empty frame takes room, so that endless recursion runs out of stack.
    routine.frameBytes = std::max(routine.frameBytes, frameAlignment);
    const Ref frameBytes = emitter.literal(routine.frameBytes, Width::DoubleWord);
    insertNodes(emitter, 0, 0, nullptr, [&] {
        emitter.move(stackPointer, emitter.compute("sub.u64", {stackPointer, frameBytes}));
        const Ref stack = emitter.literal(symbols.program().localRegions.front().address, Width::DoubleWord);
        emitter.add(OpKind::Enter, {}, {emitter.compute("sub.u64", {stackPointer, stack})}).op.offset =
            routine.frameBytes;
    });
    for (uint32_t index = 0; index < routine.blocks.size(); ++index)
        if (const Node *leave = routine.blocks[index].lastIf(OpKind::Return))
            insertNodes(emitter, index, routine.blocks[index].nodes.size() - 1, leave->op.instruction, [&] {
                emitter.move(stackPointer, emitter.compute("add.u64", {stackPointer, frameBytes}));
            });
}

} // namespace wg::cpu::lower
