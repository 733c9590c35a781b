#pragma once

#include "core/ptx/Module.h"

namespace wg::check {

/// Which instructions of a function use which values, without regard to their order. A value is a register, or, after
/// those, one of the function's variables.
class Flow
{
public:
    /// Where an instruction's result can end up.
    struct Fate {
        bool isCompared = false;
        bool isPassedOn = false; ///< To memory or to another function.
        bool isReturned = false;
    };

    explicit Flow(const ptx::Function &function);

    Fate fateOf(const ptx::Instruction &instruction) const;

    static size_t valueCount(const ptx::Function &function);
    static std::optional<uint32_t> valueOf(const ptx::Function &function, const ptx::Operand &operand);
    /// Whether its first operand is written. `st.param` counts as an assignment to the parameter.
    static bool hasResult(const ptx::Instruction &instruction);

private:
    const ptx::Function &m_function;
    std::vector<std::vector<const ptx::Instruction *>> m_users;
};

} // namespace wg::check
