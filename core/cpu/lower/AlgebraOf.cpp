#include "core/cpu/lower/AlgebraOf.h"

#include "core/ptx/Module.h"

#include <algorithm>

namespace wg::cpu::lower {

Algebra algebraOf(const ptx::Instruction &instruction, const isa::Operation &operation)
{
    const auto &[outputs, inputs] = operation.signature;
    const std::string_view opcode = instruction.opcode;
    if (outputs.size() != 1 || inputs.empty() || operation.readsCarry || operation.writesCarry)
        return Algebra::None;
    if (opcode == "selp")
        return Algebra::Select;
    if (inputs.front() == ptx::Type::Pred)
        return opcode == "and" || opcode == "or" ? Algebra::Logic : Algebra::None;
    if (std::any_of(instruction.types.begin(), instruction.types.end(), ptx::isFloat) || inputs.size() > 3)
        return Algebra::None;

    const bool isWhole = std::all_of(instruction.types.begin(), instruction.types.end(),
                                     [](ptx::Type type) { return ptx::byteSize(type) >= 4; });
    const size_t otherModifiers = instruction.modifiers.size() - instruction.types.size();
    if (outputs.front() == ptx::Type::Pred) {
        if (opcode != "setp" || !isWhole || inputs.size() != 2)
            return Algebra::None;
        return Algebra::Comparison;
    }
    if (!isWhole)
        return Algebra::Opaque;
    if ((opcode == "mul" || opcode == "mad") && otherModifiers == 1)
        return instruction.has("lo")     ? Algebra::Product
               : instruction.has("wide") ? Algebra::WideProduct
                                         : Algebra::Opaque;
    if (otherModifiers != 0)
        return Algebra::Opaque;
    if (opcode == "cvt")
        return ptx::byteSize(outputs.front()) > ptx::byteSize(inputs.front()) ? Algebra::Widen : Algebra::Convert;

    static constexpr std::pair<std::string_view, Algebra> plain[] = {
        {"add", Algebra::Sum},        {"sub", Algebra::Difference}, {"neg", Algebra::Difference},
        {"not", Algebra::Difference}, {"shl", Algebra::ShiftLeft},  {"shr", Algebra::ShiftRight},
        {"or", Algebra::Or},          {"and", Algebra::And},        {"div", Algebra::Quotient},
        {"rem", Algebra::Remainder},  {"min", Algebra::Extreme},    {"max", Algebra::Extreme}};
    const auto *found =
        std::find_if(std::begin(plain), std::end(plain), [&](const auto &entry) { return entry.first == opcode; });
    return found == std::end(plain) ? Algebra::Opaque : found->second;
}

} // namespace wg::cpu::lower
