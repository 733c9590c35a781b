#pragma once

#include "core/ptx/Module.h"

namespace wg::cpu::rewrite {

struct Use {
    uint32_t instruction;
    uint32_t operand;
};

/// Which instructions read each instruction's result, as far as that shows without following the flow of control.
/// Instructions are indices into the function's body as it was when this was made.
class Uses
{
public:
    explicit Uses(const ptx::Function &function);

    const std::vector<Use> &of(uint32_t instruction) const { return m_uses[instruction]; }
    /// Whether of() has them all.
    bool areKnown(uint32_t instruction) const { return !m_escapes[instruction]; }
    /// The instructions that write a register, in order.
    const std::vector<uint32_t> &assignments(uint32_t registerIndex) const { return m_assignments[registerIndex]; }
    /// The blocks are those of ptxas, which spells some instructions out with branches.
    bool shareBlock(uint32_t first, uint32_t second) const { return m_blocks[first] == m_blocks[second]; }

private:
    void findBlocks(const ptx::Function &function);

    std::vector<std::vector<Use>> m_uses;
    std::vector<bool> m_escapes;
    std::vector<std::vector<uint32_t>> m_assignments;
    std::vector<uint32_t> m_blocks;
};

} // namespace wg::cpu::rewrite
