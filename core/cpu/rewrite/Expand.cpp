#include "core/cpu/rewrite/Expansions.h"
#include "core/cpu/rewrite/Rewrite.h"

#include <algorithm>
#include <map>

namespace wg::cpu::rewrite {
namespace {

/// An operation with two results has no vector function, and the maths library takes doubles apart all the time.
bool expandUnpack(Builder &builder, const ptx::Instruction &move)
{
    if (move.operands.size() != 2 || move.operands[0].items.size() != 2 || !(move.has("b64") || move.has("b32")))
        return false;
    static constexpr const char *mnemonics[2][2] = {{"unpack.lo.b16.b32", "unpack.hi.b16.b32"},
                                                    {"unpack.lo.b32.b64", "unpack.hi.b32.b64"}};
    for (const size_t half : {0, 1})
        if (const Operand &part = move.operands[0].items[half]; part.kind != Operand::Kind::Sink)
            builder.emit(mnemonics[move.has("b64")][half], {part, move.operands[1]});
    return true;
}

/// The selectors of a packed video instruction pick its operands' parts out of both registers.
void expandSelectors(Builder &builder, ptx::Instruction &video)
{
    if (video.operands.size() != 4)
        return;
    const Operand a{.kind = video.operands[1].kind, .index = video.operands[1].index, .value = video.operands[1].value};
    const Operand b{.kind = video.operands[2].kind, .index = video.operands[2].index, .value = video.operands[2].value};
    for (const size_t at : {1, 2}) {
        const std::string_view selector = video.operands[at].name;
        if (selector.empty())
            continue;
        uint32_t bytes = 0;
        for (const char digit : selector.substr(1))
            bytes = selector[0] == 'b' ? bytes << 4 | (digit & 7) : bytes << 8 | ((digit & 3) * 0x22 + 0x10);
        video.operands[at] = builder.compute("prmt.b32", {a, b, integer(bytes)});
    }
}

/// No lane holds 128 bits, so such a register becomes two.
class WideRegisters
{
public:
    bool expand(Builder &builder, ptx::Instruction &instruction)
    {
        const bool isMove = instruction.opcode == "mov";
        if (instruction.operands.size() != 2 ||
            !(isMove || instruction.opcode == "ld" || instruction.opcode == "ldu" || instruction.opcode == "st"))
            return false;
        for (Operand &operand : instruction.operands)
            if (operand.kind == Operand::Kind::Register && !operand.bracketed)
                operand = halvesOf(builder, operand.index);
        if (!isMove) {
            *std::ranges::find(instruction.modifiers, "b128") = "v2";
            instruction.modifiers.emplace_back("b64");
            instruction.types = {ptx::Type::B64};
            return false;
        }
        const std::vector<Operand> &to = instruction.operands[0].items;
        const std::vector<Operand> &from = instruction.operands[1].items;
        if (std::min(to.size(), from.size()) != 2 || to.size() + from.size() == 5)
            return false;
        const auto half = [](const std::vector<Operand> &parts, size_t which) {
            return parts.size() == 2 ? parts[which] : list({parts[which * 2], parts[which * 2 + 1]});
        };
        for (const size_t which : {0, 1})
            if (half(to, which).kind != Operand::Kind::Sink)
                builder.emit("mov.b64", {half(to, which), half(from, which)});
        return true;
    }

private:
    const Operand &halvesOf(Builder &builder, uint32_t index)
    {
        Operand &halves = m_halves[index];
        if (halves.items.empty())
            halves = list({builder.newRegister(ptx::Type::B64), builder.newRegister(ptx::Type::B64)});
        return halves;
    }

    std::map<uint32_t, Operand> m_halves;
};

} // namespace

void copySpace(ptx::Instruction &access, const ptx::Instruction &original)
{
    if (original.has("global"))
        access.modifiers.insert(access.modifiers.begin(), "global");
    else if (original.has("shared") || original.has("shared::cta"))
        access.modifiers.insert(access.modifiers.begin(), "shared");
}

void expand(ptx::Function &function)
{
    Builder builder(function);
    WideRegisters wideRegisters;
    builder.rebuild([&](ptx::Instruction &instruction, uint32_t) {
        const std::string_view opcode = instruction.opcode;
        // There are no caches to hint at.
        if (std::erase(instruction.modifiers, "L2::cache_hint") && !instruction.operands.empty())
            instruction.operands.pop_back();
        if (opcode == "applypriority" || opcode == "discard" || opcode == "pmevent")
            return true;
        if (opcode == "createpolicy" && !instruction.operands.empty()) {
            builder.emit("mov.b64", {instruction.operands[0], integer(0)});
            return true;
        }

        if (instruction.has("b128"))
            return wideRegisters.expand(builder, instruction);
        if (opcode == "mov")
            return expandUnpack(builder, instruction);
        if (opcode == "cp")
            return expandAsyncCopy(builder, instruction);
        if (opcode == "mbarrier")
            return expandMemoryBarrier(builder, instruction);
        if (opcode == "wmma")
            return expandFragmentAccess(builder, instruction);
        if (opcode == "ldmatrix")
            return expandMatrixLoad(builder, instruction);
        if (opcode.starts_with('v') && (opcode.ends_with('2') || opcode.ends_with('4')))
            expandSelectors(builder, instruction);
        return false;
    });
}

} // namespace wg::cpu::rewrite
