#include "core/cpu/isa/Form.h"

#include "core/ptx/Module.h"

#include <algorithm>

namespace wg::cpu::isa {

Form::Form(const ptx::Instruction &instruction) : m_instruction(instruction) {}

bool Form::is(std::string_view opcode) const
{
    return m_instruction.opcode == opcode;
}

Type Form::type(size_t index) const
{
    return index < m_instruction.types.size() ? m_instruction.types[index] : Type::None;
}

size_t Form::valueCount(size_t operand) const
{
    return operand < m_instruction.operands.size() ? m_instruction.operands[operand].parts().size() : 0;
}

bool Form::take(std::string_view modifier)
{
    return takeOneOf({modifier}) == 0;
}

int Form::takeOneOf(std::initializer_list<std::string_view> modifiers)
{
    for (size_t at = 0; at < std::min<size_t>(m_instruction.modifiers.size(), 64); ++at) {
        const auto *found = std::find(modifiers.begin(), modifiers.end(), m_instruction.modifiers[at]);
        if (found != modifiers.end() && !(m_taken >> at & 1)) {
            m_taken |= uint64_t{1} << at;
            return int(found - modifiers.begin());
        }
    }
    return -1;
}

uint32_t Form::takeModes(uint32_t allowed)
{
    static constexpr std::pair<std::string_view, uint32_t> flags[] = {
        {"ftz", Modes::Ftz},
        {"sat", Modes::Sat},
        {"relu", Modes::Relu},
        {"NaN", Modes::KeepNan},
        {"xorsign", Modes::XorSign},
        {"satfinite", Modes::SatFinite},
        {"negproduct", Modes::NegateProduct},
        {"negaddend", Modes::NegateAddend},
    };
    uint32_t modes = std::max(0, takeOneOf({"rn", "rz", "rm", "rp"}));
    for (const auto &[name, flag] : flags)
        if (allowed & flag && take(name))
            modes |= flag;
    if (modes & Modes::XorSign)
        take("abs");
    return modes;
}

bool Form::isSpent() const
{
    return size_t(std::popcount(m_taken)) + m_instruction.types.size() == m_instruction.modifiers.size();
}

bool Form::isSpent(size_t values) const
{
    for (size_t operand = 0; operand < m_instruction.operands.size(); ++operand)
        values -= valueCount(operand);
    return values == 0 && isSpent();
}

Decoded operation(const Functions &functions, Type output, std::initializer_list<Type> inputs)
{
    if (!functions.scalar)
        return {};
    return Operation{{{output}, inputs}, functions.scalar, functions.vector, functions.variant};
}

std::optional<Operation> decode(const ptx::Instruction &instruction)
{
    for (const auto family :
         {decodeInteger, decodeFloat, decodeBits, decodeCompare, decodeConvert, decodeHalf, decodeCarry, decodeVideo}) {
        Form form(instruction);
        Decoded decoded = family(form);
        if (decoded && form.isSpent(decoded->signature.outputs.size() + decoded->signature.inputs.size()))
            return decoded;
    }
    return {};
}

} // namespace wg::cpu::isa
