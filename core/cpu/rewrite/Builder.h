#pragma once

#include "core/ptx/Module.h"

#include <initializer_list>

namespace wg::cpu::rewrite {

using ptx::Operand;

/// An instruction without operands. `mnemonic` must outlive it.
ptx::Instruction instructionNamed(std::string_view mnemonic);

Operand integer(int64_t value);
Operand list(std::vector<Operand> items);
/// `[base + offset]`, where `base` is a register or an address.
Operand addressAt(Operand base, int64_t offset = 0);

/// Calls `visit(operand, isWritten)` for each register that an instruction names.
template <class Instruction, class Visit>
void forEachRegister(Instruction &instruction, Visit visit)
{
    const auto within = [&](auto &operand, bool isWritten) {
        if (operand.kind == Operand::Kind::Register)
            visit(operand, isWritten && !operand.bracketed);
        for (auto &item : operand.items)
            if (item.kind == Operand::Kind::Register)
                visit(item, isWritten);
    };
    const bool onlyReads = instruction.opcode == "brx" || instruction.opcode == "nanosleep" ||
                           (instruction.opcode.starts_with("bar") && !instruction.has("red"));
    for (size_t at = 0; at < instruction.operands.size(); ++at)
        within(instruction.operands[at], at == 0 && !onlyReads);
    if (instruction.guard)
        within(*instruction.guard, false);
}

/// Rebuilds a function's body one instruction at a time, keeping its labels in place.
class Builder
{
public:
    explicit Builder(ptx::Function &function) : m_function(function) {}

    /// Calls `replace(instruction, index)` for each. It emits what stands for the instruction and returns true, or
    /// returns false to keep it, changed or not.
    template <class Replace>
    void rebuild(Replace replace)
    {
        std::vector<uint32_t> moved;
        moved.reserve(m_function.body.size() + 1);
        m_body.reserve(m_function.body.size());
        for (ptx::Instruction &instruction : m_function.body) {
            moved.push_back(uint32_t(m_body.size()));
            m_original = &instruction;
            if (!replace(instruction, moved.size() - 1))
                m_body.push_back(std::move(instruction));
        }
        moved.push_back(uint32_t(m_body.size()));
        for (ptx::Label &label : m_function.labels)
            label.instruction = moved[label.instruction];
        m_function.body = std::move(m_body);
        m_body.clear();
    }

    ptx::Function &function() { return m_function; }
    Operand newRegister(ptx::Type type);

    /// The instruction has the location and the guard of the one being replaced. `mnemonic` must outlive the function.
    ptx::Instruction &emit(std::string_view mnemonic, std::vector<Operand> operands);
    /// Emits an instruction whose result is a new register, of the mnemonic's first type unless `type` is given.
    Operand compute(std::string_view mnemonic, std::initializer_list<Operand> inputs, ptx::Type type = ptx::Type::None);

private:
    ptx::Function &m_function;
    std::vector<ptx::Instruction> m_body;
    const ptx::Instruction *m_original = nullptr;
};

} // namespace wg::cpu::rewrite
