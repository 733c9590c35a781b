#include "core/cpu/rewrite/Builder.h"
#include "core/cpu/rewrite/Rewrite.h"

namespace wg::cpu::rewrite {
namespace {

/// An operation with two results has no vector function, and the maths library takes doubles apart all the time.
bool expandUnpack(Builder &builder, const ptx::Instruction &move)
{
    if (move.operands.size() != 2 || move.operands[0].items.size() != 2 || move.types.size() != 1)
        return false;
    const bool wide = move.types[0] == ptx::Type::B64;
    if (!wide && move.types[0] != ptx::Type::B32)
        return false;
    static constexpr const char *mnemonics[2][2] = {{"unpack.lo.b16.b32", "unpack.hi.b16.b32"},
                                                    {"unpack.lo.b32.b64", "unpack.hi.b32.b64"}};
    for (const size_t half : {0, 1})
        if (const Operand &part = move.operands[0].items[half]; part.kind != Operand::Kind::Sink)
            builder.emit(mnemonics[wide][half], {part, move.operands[1]});
    return true;
}

} // namespace

void expand(ptx::Function &function)
{
    Builder builder(function);
    builder.rebuild([&](ptx::Instruction &instruction, size_t) {
        return instruction.opcode == "mov" && expandUnpack(builder, instruction);
    });
}

} // namespace wg::cpu::rewrite
