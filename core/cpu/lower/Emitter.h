#pragma once

#include "core/cpu/lower/Symbols.h"

#include <string_view>

namespace wg::cpu::lower {

/// Makes the nodes of one routine, each marked with the PTX instruction at hand.
class Emitter
{
public:
    Emitter(Symbols &symbols, Routine &routine) : m_symbols(symbols), m_routine(routine) {}

    Symbols &symbols() { return m_symbols; }
    Routine &routine() { return m_routine; }
    Ref literal(uint64_t value, Width width) { return m_symbols.literal(value, width); }

    void setInstruction(const ptx::Instruction *instruction) { m_instruction = instruction; }
    /// Throws an Error at the instruction's source line.
    [[noreturn]] void refuse(const std::string &reason) const;

    uint32_t newBlock();
    /// Goes on in `block`, which the threads at the end of the current one come to if `fallsThrough`.
    void continueIn(uint32_t block, bool fallsThrough = true);
    uint32_t currentBlock() const { return m_block; }

    /// The reference is valid until the next node or block is made.
    Node &add(OpKind kind, std::vector<Ref> outputs, std::vector<Ref> inputs);
    void move(Ref to, Ref from) { add(OpKind::Move, {to}, {from}); }
    void compute(const ptx::Instruction &instruction, const isa::Operation &operation, std::vector<Ref> outputs,
                 std::vector<Ref> inputs);
    /// An instruction that is not in the PTX, such as "add.u64". Gives the new register that holds its result.
    Ref compute(std::string_view mnemonic, std::vector<Ref> inputs);

private:
    Symbols &m_symbols;
    Routine &m_routine;
    const ptx::Instruction *m_instruction = nullptr;
    uint32_t m_block = 0;
};

} // namespace wg::cpu::lower
