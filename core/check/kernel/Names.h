#pragma once

#include "core/cpu/Observer.h"
#include "core/ptx/DebugInfo.h"

namespace wg::check {

/// How an array is divided, as far as its type tells.
struct Layout {
    uint32_t elementBytes = 0; ///< 0 if unknown.
    std::vector<uint64_t> shape;
    /// For each byte of an element: whether it is always part of a value, unlike padding or a union's longer member.
    std::vector<bool> significant;
};

/// The source's names and types, from a module's debug information. Without any, it knows only what symbols say.
class Names
{
public:
    explicit Names(std::string ptx);

    const ptx::Module &module() const { return m_module; }
    const ptx::DebugInfo &debugInfo() const { return m_debug; }
    std::vector<cpu::FrameVariable> frameVariables(const ptx::Function &function) const;
    /// Without its namespace or function.
    static std::string ofVariable(std::string_view symbol);
    /// Of a `__device__`, `__constant__` or `__shared__` variable.
    Layout layoutOfVariable(std::string_view symbol) const;
    /// Of what a kernel's parameter points to.
    Layout layoutBehind(const ptx::Function &kernel, size_t parameter) const;
    /// Null if there is no such parameter.
    const ptx::DebugVariable *parameter(const ptx::Function &kernel, size_t index) const;
    bool isInteger(ptx::TypeId type) const;
    /// The variable that an Undefine op stands for, or null.
    const ptx::DebugVariable *variableOf(const cpu::Op &undefine) const;

private:
    const ptx::DebugFunction &describe(const ptx::Function &function) const;
    Layout layoutOf(ptx::TypeId type) const;
    void markSignificant(ptx::TypeId type, size_t offset, std::vector<bool> &bytes) const;

    ptx::Module m_module;
    ptx::DebugInfo m_debug;
};

} // namespace wg::check
