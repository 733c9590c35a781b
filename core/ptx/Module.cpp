#include "core/ptx/Module.h"

#include <algorithm>

namespace wg::ptx {

bool Instruction::has(std::string_view modifier) const
{
    return std::find(modifiers.begin(), modifiers.end(), modifier) != modifiers.end();
}

Type typeNamed(std::string_view modifier)
{
    // clang-format off
    static constexpr std::pair<std::string_view, Type> types[] = {
        {"f32", Type::F32}, {"s32", Type::S32}, {"u32", Type::U32}, {"b32", Type::B32}, {"s64", Type::S64},
        {"u64", Type::U64}, {"b64", Type::B64}, {"pred", Type::Pred}, {"f64", Type::F64}, {"u16", Type::U16},
        {"s16", Type::S16}, {"b16", Type::B16}, {"u8", Type::U8}, {"s8", Type::S8}, {"b8", Type::B8},
        {"f16", Type::F16}, {"f16x2", Type::F16x2}, {"bf16", Type::BF16}, {"bf16x2", Type::BF16x2},
        {"tf32", Type::TF32}, {"b128", Type::B128},
    };
    // clang-format on
    for (const auto &[text, type] : types) {
        if (modifier.size() == text.size() && modifier[0] == text[0] && modifier == text)
            return type;
    }
    return Type::None;
}

std::optional<Space> spaceNamed(std::string_view modifier)
{
    constexpr std::pair<std::string_view, Space> spaces[] = {{"param", Space::Param},
                                                             {"global", Space::Global},
                                                             {"shared", Space::Shared},
                                                             {"local", Space::Local},
                                                             {"const", Space::Const}};
    for (const auto &[text, space] : spaces) {
        if (modifier == text)
            return space;
    }
    return std::nullopt;
}

Instruction instructionNamed(std::string_view mnemonic)
{
    Instruction instruction{mnemonic, mnemonic.substr(0, mnemonic.find('.'))};
    for (std::string_view rest = mnemonic.substr(instruction.opcode.size()); !rest.empty();) {
        const std::string_view part = rest.substr(1, rest.find('.', 1) - 1);
        rest.remove_prefix(part.size() + 1);
        instruction.modifiers.push_back(part);
        if (const Type type = typeNamed(part); type != Type::None)
            instruction.types.push_back(type);
    }
    return instruction;
}

const Function *Module::findFunction(std::string_view name) const
{
    const auto found = std::find_if(functions.begin(), functions.end(),
                                    [&](const Function &function) { return function.name == name; });
    return found == functions.end() ? nullptr : &*found;
}

} // namespace wg::ptx
