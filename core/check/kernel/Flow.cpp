#include "core/check/kernel/Flow.h"

#include <algorithm>
#include <unordered_set>

namespace wg::check {

size_t Flow::valueCount(const ptx::Function &function)
{
    return function.registers.size() + function.variables.size();
}

std::optional<uint32_t> Flow::valueOf(const ptx::Function &function, const ptx::Operand &operand)
{
    if (operand.kind == ptx::Operand::Kind::Register)
        return operand.index;
    if (operand.kind == ptx::Operand::Kind::LocalVariable)
        return uint32_t(function.registers.size()) + operand.index;
    return std::nullopt;
}

bool Flow::hasResult(const ptx::Instruction &instruction)
{
    if (instruction.operands.empty())
        return false;
    if (instruction.opcode == "st")
        return instruction.has("param") && instruction.operands.front().kind == ptx::Operand::Kind::LocalVariable;
    return !instruction.operands.front().bracketed &&
           (!instruction.opcode.starts_with("bar") || instruction.has("red"));
}

Flow::Flow(const ptx::Function &function) : m_function(function), m_users(valueCount(function))
{
    for (const ptx::Instruction &instruction : function.body)
        for (size_t at = hasResult(instruction) ? 1 : 0; at < instruction.operands.size(); ++at)
            for (const ptx::Operand &item : instruction.operands[at].parts()) {
                if (const auto value = valueOf(function, item))
                    m_users[*value].push_back(&instruction);
            }
}

Flow::Fate Flow::fateOf(const ptx::Instruction &instruction) const
{
    Fate fate;
    std::unordered_set<uint32_t> seen;
    std::vector<uint32_t> open;
    const auto follow = [&](const ptx::Instruction &from) {
        if (hasResult(from))
            for (const ptx::Operand &item : from.operands.front().parts())
                if (const auto value = valueOf(m_function, item); value && seen.insert(*value).second)
                    open.push_back(*value);
    };
    for (follow(instruction); !open.empty();) {
        const uint32_t value = open.back();
        open.pop_back();
        fate.isReturned |= std::ranges::any_of(
            m_function.results, [&](const auto &result) { return valueOf(m_function, result) == value; });
        for (const ptx::Instruction *user : m_users[value]) {
            fate.isCompared |= user->opcode == "setp";
            fate.isPassedOn |= user->opcode == "call" || user->opcode == "atom" || !hasResult(*user);
            if (user->opcode != "ld" || user->has("param"))
                follow(*user);
        }
    }
    return fate;
}

} // namespace wg::check
