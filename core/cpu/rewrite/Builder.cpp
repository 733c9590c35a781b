#include "core/cpu/rewrite/Builder.h"

#include <algorithm>

namespace wg::cpu::rewrite {

Operand integer(int64_t value)
{
    return {.kind = Operand::Kind::Integer, .value = value};
}

Operand list(std::vector<Operand> items)
{
    return {.kind = Operand::Kind::List, .items = std::move(items)};
}

Operand negated(Operand predicate)
{
    predicate.negated = !predicate.negated;
    return predicate;
}

Operand laneId()
{
    return {.kind = Operand::Kind::Special, .name = "%laneid"};
}

Operand addressAt(Operand base, int64_t offset)
{
    base.bracketed = true;
    base.value += offset;
    return base;
}

Operand Builder::newRegister(ptx::Type type)
{
    const auto index = uint32_t(m_function.registers.size());
    m_function.registers.push_back({"%$" + std::to_string(index), type});
    return {.kind = Operand::Kind::Register, .index = index};
}

Operand Builder::newLabel()
{
    m_function.labels.push_back({"$L__expanded"});
    return {.kind = Operand::Kind::Label, .index = uint32_t(m_function.labels.size() - 1)};
}

void Builder::place(const Operand &label)
{
    m_function.labels[label.index].instruction = uint32_t(m_body.size());
}

Operand Builder::baseOf(const Operand &address)
{
    Operand base{.kind = address.kind, .index = address.index};
    if (base.kind != Operand::Kind::Register)
        return compute("mov.u64", {base});
    return ptx::byteSize(m_function.registers[base.index].type) == 8 ? base : compute("cvt.u64.u32", {base});
}

ptx::Instruction &Builder::emit(std::string_view mnemonic, std::vector<Operand> operands)
{
    if (m_original->guard && !m_pastGuarded) {
        m_pastGuarded = newLabel();
        emit("bra", {*m_pastGuarded}).guard = negated(*m_original->guard);
    }
    ptx::Instruction &instruction = m_body.emplace_back(ptx::instructionNamed(mnemonic));
    instruction.operands = std::move(operands);
    instruction.location = m_original->location;
    instruction.outermost = m_original->outermost;
    return instruction;
}

Operand Builder::compute(std::string_view mnemonic, std::initializer_list<Operand> inputs, ptx::Type type)
{
    ptx::Instruction &instruction = emit(mnemonic, inputs);
    Operand result = newRegister(type == ptx::Type::None ? instruction.types.front() : type);
    instruction.operands.insert(instruction.operands.begin(), result);
    return result;
}

} // namespace wg::cpu::rewrite
