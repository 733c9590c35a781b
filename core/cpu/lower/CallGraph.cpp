#include "core/cpu/lower/CallGraph.h"

#include "core/ptx/Module.h"

#include <algorithm>
#include <set>

namespace wg::cpu::lower {
namespace {

/// Those of the whole module, because one kernel can leave a function's address in memory for another.
std::vector<uint32_t> functionsWithAddressTaken(const ptx::Module &module)
{
    std::set<uint32_t> taken;
    const auto note = [&](const ptx::Operand &operand) {
        if (operand.kind == ptx::Operand::Kind::Function && module.functions[operand.index].isDefined &&
            !module.functions[operand.index].isKernel)
            taken.insert(operand.index);
    };
    for (const ptx::Variable &variable : module.variables)
        for (const ptx::Relocation &relocation : variable.relocations)
            note(relocation.target);
    for (const ptx::Function &function : module.functions)
        for (const ptx::Instruction &instruction : function.body)
            if (instruction.opcode != "call")
                std::for_each(instruction.operands.begin(), instruction.operands.end(), note);
    return {taken.begin(), taken.end()};
}

} // namespace

CallGraph::CallGraph(const ptx::Module &module, uint32_t kernel)
    : m_module(module), m_callees(module.functions.size()), m_groupOf(module.functions.size())
{
    // A module can have hundreds of kernels, so only what this one reaches is looked at.
    std::vector<bool> isReached(module.functions.size());
    for (std::vector<uint32_t> open{kernel}; !open.empty();) {
        const uint32_t caller = open.back();
        open.pop_back();
        for (const ptx::Instruction &instruction : module.functions[caller].body) {
            if (instruction.opcode != "call")
                continue;
            if (!m_addressTaken && instruction.operands.at(1).kind != ptx::Operand::Kind::Function)
                m_addressTaken = functionsWithAddressTaken(module);
            for (const uint32_t callee : targetsOf(instruction)) {
                m_callees[caller].push_back(callee);
                if (!isReached[callee])
                    open.push_back(callee);
                isReached[callee] = true;
            }
        }
    }
    m_groups = components(m_callees, kernel);
    for (uint32_t group = 0; group < m_groups.size(); ++group)
        for (const uint32_t function : m_groups[group])
            m_groupOf[function] = group;
}

std::vector<uint32_t> CallGraph::targetsOf(const ptx::Instruction &call) const
{
    const ptx::Operand &callee = call.operands.at(1);
    std::vector<uint32_t> targets;
    if (callee.kind == ptx::Operand::Kind::Function) {
        if (m_module.functions[callee.index].isDefined && !m_module.functions[callee.index].isKernel)
            targets.push_back(callee.index);
        return targets;
    }
    std::copy_if(m_addressTaken->begin(), m_addressTaken->end(), std::back_inserter(targets), [&](uint32_t index) {
        const ptx::Function &function = m_module.functions[index];
        return function.results.size() == call.operands[0].items.size() &&
               function.parameters.size() == call.operands.at(2).items.size();
    });
    return targets;
}

bool CallGraph::isRecursive(uint32_t function) const
{
    return std::any_of(m_callees[function].begin(), m_callees[function].end(),
                       [&](uint32_t callee) { return inOneGroup(function, callee); });
}

bool CallGraph::hasRecursion() const
{
    return std::any_of(m_groups.begin(), m_groups.end(), [&](const auto &group) { return isRecursive(group.front()); });
}

} // namespace wg::cpu::lower
