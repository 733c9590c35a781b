#include "core/check/kernel/Names.h"

#include <algorithm>
#include <set>
#include <utility>

namespace wg::check {

using ptx::DebugLocation;
using ptx::DebugType;

Names::Names(std::string ptx) : m_module(ptx::parse(std::move(ptx))), m_debug(ptx::readDebugInfo(m_module)) {}

const ptx::DebugFunction &Names::describe(const ptx::Function &function) const
{
    return m_debug.functions.at(size_t(m_module.findFunction(function.name) - m_module.functions.data()));
}

std::vector<cpu::FrameVariable> Names::frameVariables(const ptx::Function &function) const
{
    std::vector<cpu::FrameVariable> variables;
    for (const ptx::DebugVariable &variable : describe(function).variables)
        for (const DebugLocation &at : variable.locations)
            if (at.kind == DebugLocation::Kind::LocalVariable &&
                function.variables[at.index].space == ptx::Space::Local)
                variables.push_back({variable.name, uint32_t(at.offset), uint32_t(m_debug.plain(variable.type).bytes),
                                     std::max(uint32_t(m_debug.element(variable.type).bytes), 1U)});
    return variables;
}

std::string Names::ofVariable(std::string_view symbol)
{
    const std::string name = ptx::sourceName(symbol);
    return name.substr(name.rfind(':') + 1);
}

Layout Names::layoutOfVariable(std::string_view symbol) const
{
    if (const auto shared = m_debug.shared.find(symbol); shared != m_debug.shared.end())
        return layoutOf(shared->second.type);
    const auto found = std::ranges::find(m_module.variables, symbol, &ptx::Variable::name);
    return layoutOf(found == m_module.variables.end() ? 0 : m_debug.variables[found - m_module.variables.begin()].type);
}

const ptx::DebugVariable *Names::parameter(const ptx::Function &kernel, size_t index) const
{
    for (const ptx::DebugVariable &variable : describe(kernel).variables)
        if (variable.isParameter && variable.scope == 0 && index-- == 0)
            return &variable;
    return nullptr;
}

bool Names::isInteger(ptx::TypeId type) const
{
    const DebugType::Kind kind = m_debug.plain(type).kind;
    return kind == DebugType::Kind::Signed || kind == DebugType::Kind::Unsigned;
}

Layout Names::layoutBehind(const ptx::Function &kernel, size_t index) const
{
    const ptx::DebugVariable *variable = parameter(kernel, index);
    if (!variable || m_debug.plain(variable->type).kind != DebugType::Kind::Pointer)
        return {};
    Layout layout = layoutOf(m_debug.plain(variable->type).target);
    layout.shape.clear();
    return layout;
}

Layout Names::layoutOf(ptx::TypeId type) const
{
    constexpr uint64_t largestElement = 1 << 16;
    Layout layout;
    for (; m_debug.plain(type).kind == DebugType::Kind::Array; type = m_debug.plain(type).target)
        layout.shape.push_back(m_debug.plain(type).count);
    if (m_debug.plain(type).bytes <= largestElement) {
        layout.elementBytes = uint32_t(m_debug.plain(type).bytes);
        layout.significant.resize(layout.elementBytes);
        markSignificant(type, 0, layout.significant);
    }
    return layout;
}

/// Arrays inside a struct are left out, since they are often filled only in part.
void Names::markSignificant(ptx::TypeId type, size_t offset, std::vector<bool> &bytes) const
{
    const DebugType &plain = m_debug.plain(type);
    if (plain.kind == DebugType::Kind::Array || offset + plain.bytes > bytes.size())
        return;
    if (plain.kind != DebugType::Kind::Struct)
        std::fill_n(bytes.begin() + ptrdiff_t(offset), plain.bytes, true);
    for (const ptx::DebugMember &member : plain.members)
        if (member.bitSize == 0 && std::ranges::count(plain.members, member.offset, &ptx::DebugMember::offset) == 1)
            markSignificant(member.type, offset + member.offset, bytes);
}

/// The register that is never assigned has no name itself, but it is copied to one that has.
const ptx::DebugVariable *Names::variableOf(const cpu::Op &undefine) const
{
    const auto copies = [](const ptx::Instruction &each) {
        return each.opcode == "mov" && each.operands[0].kind == ptx::Operand::Kind::Register &&
               each.operands[1].kind == ptx::Operand::Kind::Register;
    };
    const std::vector<ptx::DebugVariable> &variables = describe(*undefine.function).variables;
    if (undefine.instruction && copies(*undefine.instruction)) {
        std::set<uint32_t> registers{undefine.instruction->operands[0].index};
        for (size_t known = 0; std::exchange(known, registers.size()) != registers.size();) {
            for (const ptx::DebugVariable &variable : variables)
                for (const DebugLocation &at : variable.locations)
                    if (at.kind == DebugLocation::Kind::Register && registers.contains(at.index))
                        return &variable;
            std::set<uint32_t> next;
            for (const ptx::Instruction &each : undefine.function->body)
                if (copies(each) && registers.contains(each.operands[1].index))
                    next.insert(each.operands[0].index);
            registers.merge(next);
        }
    }
    const auto isNeverAssigned = [](const ptx::DebugVariable &each) {
        return each.locations.empty() && !each.isParameter;
    };
    return std::ranges::count_if(variables, isNeverAssigned) == 1 ? &*std::ranges::find_if(variables, isNeverAssigned)
                                                                  : nullptr;
}

} // namespace wg::check
