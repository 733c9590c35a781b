#pragma once

#include "core/cpu/lower/Graph.h"

#include <optional>

namespace wg::ptx {
struct Instruction;
struct Module;
} // namespace wg::ptx

namespace wg::cpu::lower {

/// Who calls whom, among the functions that one kernel reaches. Functions are indices into the module.
class CallGraph
{
public:
    CallGraph(const ptx::Module &module, uint32_t kernel);

    /// Groups of functions that call one another, callees first. The last is the kernel alone.
    const std::vector<std::vector<uint32_t>> &groups() const { return m_groups; }
    const std::vector<uint32_t> &callees(uint32_t function) const { return m_callees[function]; }
    /// The defined functions that a `call` in one of those may reach.
    std::vector<uint32_t> targetsOf(const ptx::Instruction &call) const;
    bool inOneGroup(uint32_t a, uint32_t b) const { return m_groupOf[a] == m_groupOf[b]; }
    bool isRecursive(uint32_t function) const;
    bool hasRecursion() const;

private:
    const ptx::Module &m_module;
    std::optional<std::vector<uint32_t>> m_addressTaken; ///< Once a call through a pointer is met.
    Graph m_callees;
    std::vector<std::vector<uint32_t>> m_groups;
    std::vector<uint32_t> m_groupOf;
};

} // namespace wg::cpu::lower
