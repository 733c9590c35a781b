#include "core/cpu/rewrite/Uses.h"

#include <algorithm>

namespace wg::cpu::rewrite {
namespace {

using ptx::Operand;

/// Calls `visit(operand, index)` for each operand of a kind, within lists too.
template <class Visit>
void forEachOperand(const ptx::Instruction &instruction, Operand::Kind kind, Visit visit)
{
    for (uint32_t at = 0; at < instruction.operands.size(); ++at)
        for (const Operand &item : instruction.operands[at].parts())
            if (item.kind == kind)
                visit(item, at);
}

/// The few instructions that read a first operand outside brackets read no float there.
bool isResult(const Operand &operand, uint32_t at)
{
    return at == 0 && !operand.bracketed;
}

bool endsBlock(const ptx::Instruction &instruction)
{
    const std::string_view opcode = instruction.opcode;
    if (opcode == "div" || opcode == "rem" || opcode == "sqrt" || opcode == "rcp")
        return !instruction.has("approx") && !instruction.has("full") && !instruction.has("u32");
    return opcode == "bra" || opcode == "brx" || opcode == "call" || opcode == "ret" || opcode == "exit" ||
           (instruction.guard && opcode == "st");
}

} // namespace

Uses::Uses(const ptx::Function &function)
    : m_uses(function.body.size()), m_escapes(function.body.size()), m_assignments(function.registers.size())
{
    findBlocks(function);
    for (uint32_t at = 0; at < function.body.size(); ++at)
        forEachOperand(function.body[at], Operand::Kind::Register, [&](const Operand &operand, uint32_t place) {
            if (isResult(operand, place))
                m_assignments[operand.index].push_back(at);
        });

    std::vector<bool> crossesBlocks(function.registers.size());
    for (const auto *passed : {&function.results, &function.parameters})
        for (const Operand &operand : *passed)
            if (operand.kind == Operand::Kind::Register)
                crossesBlocks[operand.index] = true;
    for (uint32_t at = 0; at < function.body.size(); ++at)
        forEachOperand(function.body[at], Operand::Kind::Register, [&](const Operand &operand, uint32_t place) {
            // Under a guard the old value may live on.
            if (isResult(operand, place) && !function.body[at].guard)
                return;
            const std::vector<uint32_t> &all = m_assignments[operand.index];
            const auto later = std::ranges::lower_bound(all, at);
            if (later != all.begin() && shareBlock(later[-1], at))
                m_uses[later[-1]].push_back({at, place});
            else if (all.size() == 1 && !shareBlock(all[0], at))
                m_uses[all[0]].push_back({at, place});
            else
                crossesBlocks[operand.index] = true;
        });

    for (size_t index = 0; index < m_assignments.size(); ++index) {
        const std::vector<uint32_t> &all = m_assignments[index];
        for (size_t at = 0; crossesBlocks[index] && at < all.size(); ++at)
            if (at + 1 == all.size() || !shareBlock(all[at], all[at + 1]))
                m_escapes[all[at]] = true;
    }
}

void Uses::findBlocks(const ptx::Function &function)
{
    std::vector<bool> startsBlock(function.body.size() + 1);
    for (size_t at = 0; at < function.body.size(); ++at) {
        if (endsBlock(function.body[at]))
            startsBlock[at + 1] = true;
        forEachOperand(function.body[at], Operand::Kind::Label, [&](const Operand &label, uint32_t) {
            startsBlock[function.labels[label.index].instruction] = true;
        });
    }
    uint32_t block = 0;
    for (const bool starts : startsBlock)
        m_blocks.push_back(block += starts);
}

} // namespace wg::cpu::rewrite
