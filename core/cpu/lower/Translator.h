#pragma once

#include "core/cpu/lower/CallGraph.h"
#include "core/cpu/lower/Operands.h"

namespace wg::cpu::lower {

/// Turns the instructions of one PTX function into the nodes of a Routine.
class Translator
{
public:
    /// `frameBase` is as Frame takes it.
    Translator(Symbols &symbols, const CallGraph &calls, Routine &routine, std::optional<uint32_t> frameBase,
               const LoweringOptions &options);

    /// Throws Error, with the source line, for what the device cannot execute.
    void translate();

private:
    using Handler = void (Translator::*)(const ptx::Instruction &);

    // Translator.cpp
    void translateGuarded(const ptx::Instruction &instruction);
    void translateUnguarded(const ptx::Instruction &instruction);
    [[noreturn]] void refuse(const ptx::Instruction &instruction) const;
    void move(const ptx::Instruction &instruction);
    void add(const ptx::Instruction &instruction);
    void divide(const ptx::Instruction &instruction);
    void compute(const ptx::Instruction &instruction);
    void warp(const ptx::Instruction &instruction, const isa::WarpOperation &operation);
    void activeMask(const ptx::Instruction &instruction);
    void barrier(const ptx::Instruction &instruction);
    void ignore(const ptx::Instruction &) {}
    Node &addWaitingNode(OpKind kind, std::vector<Ref> outputs, std::vector<Ref> inputs);
    std::vector<Ref> inputsOf(const ptx::Instruction &instruction, size_t first, size_t last,
                              std::span<const ptx::Type> types);
    std::vector<Ref> outputsOf(const ptx::Instruction &instruction, std::span<const ptx::Type> types);

    // TranslateMemory.cpp
    void load(const ptx::Instruction &instruction);
    bool loadParameter(const ptx::Operand &source, ptx::Type type, std::span<const Ref> outputs);
    void store(const ptx::Instruction &instruction);
    void atomic(const ptx::Instruction &instruction);
    void fence(const ptx::Instruction &instruction);
    void convertAddress(const ptx::Instruction &instruction);
    void testSpace(const ptx::Instruction &instruction);
    Op &addAccess(OpKind kind, const ptx::Instruction &instruction, const ptx::Operand &where, std::vector<Ref> outputs,
                  std::vector<Ref> values);
    std::vector<ptx::Type> elementTypes(const ptx::Instruction &instruction) const;

    // TranslateControl.cpp
    void enter();
    void branch(const ptx::Instruction &instruction);
    void branchThroughTable(const ptx::Instruction &instruction);
    void call(const ptx::Instruction &instruction);
    void callSystem(const ptx::Instruction &instruction, std::string_view name);
    void leave(const ptx::Instruction &instruction);
    void returnToCaller();
    void addBranch(Ref condition, bool negated, uint32_t target);
    void endBlockWith(OpKind kind, std::vector<Ref> inputs = {});
    uint32_t blockOf(const ptx::Operand &label) const;
    bool isAggregate(const ptx::Operand &parameter) const;
    Ref passed(const ptx::Operand &parameter);

    const CallGraph &m_calls;
    const ptx::Function &m_function;
    std::optional<uint32_t> m_frameBase;
    Emitter m_emitter;
    Frame m_frame;
    Operands m_operands;
    std::map<uint32_t, uint32_t> m_blockAtInstruction;
    Ref m_carry;
    Ref m_returnAddress;
};

} // namespace wg::cpu::lower
