#include "core/cpu/lower/Operands.h"

#include "core/base/Phrase.h"
#include "core/cpu/lower/SpecialRegisters.h"
#include "core/cpu/memory/Address.h"
#include "core/ptx/Module.h"

namespace wg::cpu::lower {

std::vector<const ptx::Operand *> Operands::flattened(const ptx::Instruction &instruction, size_t first, size_t last)
{
    std::vector<const ptx::Operand *> all;
    for (size_t at = first; at < std::min(last, instruction.operands.size()); ++at)
        for (const ptx::Operand &item : instruction.operands[at].parts())
            all.push_back(&item);
    return all;
}

Ref Operands::registerAt(uint32_t index) const
{
    return {Ref::Kind::Register, m_emitter.routine().registers[index], index};
}

Ref Operands::resized(Ref value, Width width)
{
    if (value.width == width)
        return value;
    if (value.width == Width::Bit || width == Width::Bit)
        m_emitter.refuse(phrase("An instruction has a predicate where it needs a number, or the other way round."));
    return m_emitter.compute(width == Width::Word ? "cvt.u32.u64" : "cvt.u64.u32", {value});
}

Ref Operands::input(const ptx::Operand &operand, ptx::Type type)
{
    using Kind = ptx::Operand::Kind;
    const Width width = widthOf(type);
    const auto bits = uint64_t(operand.value);
    switch (operand.kind) {
    case Kind::Register: {
        const Ref value = resized(registerAt(operand.index), width);
        return operand.negated && width == Width::Bit ? m_emitter.compute("not.pred", {value}) : value;
    }
    case Kind::Special: return resized(specialRegister(m_emitter, operand.name), width);
    case Kind::Integer: return m_emitter.literal(width == Width::Bit && operand.negated ? !bits : bits, width);
    case Kind::Float32:
        return m_emitter.literal(
            type == ptx::Type::F64 ? std::bit_cast<uint64_t>(double{std::bit_cast<float>(uint32_t(bits))}) : bits,
            width);
    case Kind::Float64:
        return m_emitter.literal(
            width == Width::Word ? std::bit_cast<uint32_t>(float(std::bit_cast<double>(bits))) : bits, width);
    case Kind::ModuleVariable:
        return m_emitter.literal(m_emitter.symbols().moduleVariable(operand.index) + bits, width);
    case Kind::LocalVariable: return resized(m_frame.addressOf(operand.index, operand.value, width), width);
    case Kind::Function: return m_emitter.literal(address::ofFunction(operand.index), width);
    case Kind::Sink: return m_emitter.literal(0, width);
    default: m_emitter.refuse(phrase("An instruction has a label or a list where it needs a value."));
    }
}

Ref Operands::output(const ptx::Operand &operand, ptx::Type type)
{
    const Width width = widthOf(type);
    if (operand.kind == ptx::Operand::Kind::Sink)
        return m_emitter.routine().newRegister(width);
    if (operand.kind != ptx::Operand::Kind::Register)
        m_emitter.refuse(phrase("An instruction's result must go to a register."));
    const Ref target = registerAt(operand.index);
    if (target.width == width)
        return target;
    if (target.width != Width::DoubleWord || width != Width::Word)
        m_emitter.refuse(phrase("An instruction's result does not fit its register."));
    m_narrowResults.push_back({target, m_emitter.routine().newRegister(width), ptx::isSigned(type)});
    return m_narrowResults.back().narrow;
}

void Operands::finishOutputs()
{
    for (const NarrowResult &result : m_narrowResults)
        m_emitter.move(result.wide,
                       m_emitter.compute(result.isSigned ? "cvt.s64.s32" : "cvt.u64.u32", {result.narrow}));
    m_narrowResults.clear();
}

Operands::Address Operands::address(const ptx::Operand &operand, ptx::Space space)
{
    if (operand.kind == ptx::Operand::Kind::Register) {
        const Ref base = registerAt(operand.index);
        return {space == ptx::Space::Shared && base.width == Width::Word ? base : resized(base, Width::DoubleWord),
                operand.value};
    }
    const auto isShared = [&](const std::vector<ptx::Variable> &variables) {
        return variables[operand.index].space == ptx::Space::Shared;
    };
    const bool needsWindow =
        space == ptx::Space::Generic &&
        ((operand.kind == ptx::Operand::Kind::LocalVariable && isShared(m_emitter.routine().function->variables)) ||
         (operand.kind == ptx::Operand::Kind::ModuleVariable &&
          isShared(m_emitter.symbols().program().module->variables)));
    return {input(operand, ptx::Type::U64), needsWindow ? int64_t{address::sharedWindow} : 0};
}

} // namespace wg::cpu::lower
