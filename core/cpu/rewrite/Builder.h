#pragma once

#include "core/ptx/Module.h"

#include <initializer_list>
#include <span>
#include <utility>

namespace wg::cpu::rewrite {

using ptx::Operand;

Operand integer(int64_t value);
Operand list(std::vector<Operand> items);
Operand negated(Operand predicate);
Operand laneId();
/// `[base + offset]`, where `base` is a register or an address.
Operand addressAt(Operand base, int64_t offset = 0);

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
        const size_t labelCount = m_function.labels.size();
        std::vector<uint32_t> moved;
        moved.reserve(m_function.body.size() + 1);
        m_body.reserve(m_function.body.size());
        for (ptx::Instruction &instruction : m_function.body) {
            moved.push_back(uint32_t(m_body.size()));
            m_original = &instruction;
            if (!replace(instruction, uint32_t(moved.size() - 1)))
                m_body.push_back(std::move(instruction));
            if (m_pastGuarded)
                place(*std::exchange(m_pastGuarded, std::nullopt));
        }
        moved.push_back(uint32_t(m_body.size()));
        for (ptx::Label &label : std::span(m_function.labels).first(labelCount))
            label.instruction = moved[label.instruction];
        m_function.body = std::move(m_body);
        m_body.clear();
    }

    const ptx::Function &function() const { return m_function; }
    Operand newRegister(ptx::Type type);

    Operand newLabel();
    void place(const Operand &label);

    /// The instruction has the location of the one being replaced, whose guard covers all that is emitted for it.
    /// `mnemonic` must outlive the function.
    ptx::Instruction &emit(std::string_view mnemonic, std::vector<Operand> operands);
    /// Emits an instruction whose result is a new register, of the mnemonic's first type unless `type` is given.
    Operand compute(std::string_view mnemonic, std::initializer_list<Operand> inputs, ptx::Type type = ptx::Type::None);

    /// A 64-bit register with the value of an address operand, less its offset.
    Operand baseOf(const Operand &address);

private:
    ptx::Function &m_function;
    std::vector<ptx::Instruction> m_body;
    const ptx::Instruction *m_original = nullptr;
    std::optional<Operand> m_pastGuarded;
};

} // namespace wg::cpu::rewrite
