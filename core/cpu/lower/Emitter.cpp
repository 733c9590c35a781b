#include "core/cpu/lower/Emitter.h"

#include "core/base/Diagnostic.h"
#include "core/cpu/lower/AlgebraOf.h"
#include "core/cpu/program/SourceLine.h"
#include "core/ptx/Module.h"

#include <algorithm>

namespace wg::cpu::lower {
namespace {

/// The rewriting passes change an instruction's modifiers, and add theirs after the types.
std::string spellingOf(const ptx::Instruction &instruction)
{
    std::string spelling(instruction.opcode);
    for (const bool types : {false, true})
        for (const std::string_view modifier : instruction.modifiers)
            if ((modifier == "pred" || modifier.find_first_of("12368") != std::string_view::npos) == types)
                (spelling += '.') += modifier;
    return spelling;
}

} // namespace

void Emitter::refuse(const std::string &reason) const
{
    const SourceLine place = m_instruction ? sourceLineOf(m_symbols.program(), *m_instruction) : SourceLine{};
    throw Error(Diagnostic{.file = place.file, .line = place.line, .message = reason});
}

uint32_t Emitter::newBlock()
{
    m_routine.blocks.emplace_back();
    return uint32_t(m_routine.blocks.size() - 1);
}

void Emitter::continueIn(uint32_t block, bool fallsThrough)
{
    if (fallsThrough)
        m_routine.blocks[m_block].next = block;
    m_block = block;
}

Node &Emitter::add(OpKind kind, std::vector<Ref> outputs, std::vector<Ref> inputs)
{
    return m_routine.blocks[m_block].nodes.emplace_back(
        Node{.op = {.kind = kind, .instruction = m_instruction, .function = m_routine.function},
             .outputs = std::move(outputs),
             .inputs = std::move(inputs)});
}

void Emitter::compute(const ptx::Instruction &instruction, const isa::Operation &operation, std::vector<Ref> outputs,
                      std::vector<Ref> inputs)
{
    Op &op = add(OpKind::Compute, std::move(outputs), std::move(inputs)).op;
    op.algebra = algebraOf(instruction, operation);
    op.type = operation.signature.inputs.empty() ? ptx::Type::None : operation.signature.inputs.front();
    op.negated = instruction.mnemonic == "not.pred";
    op.spelling = *m_symbols.program().spellings.insert(spellingOf(instruction)).first;
    op.scalar = operation.scalar;
    op.vector = operation.vector;
    op.variant = operation.variant;
    for (uint64_t a = 0; op.algebra == Algebra::Comparison && a < 3; ++a) {
        uint64_t verdict = 0;
        op.scalar(&verdict, std::array<uint64_t, 2>{a, 1}.data(), op.variant);
        op.verdicts |= verdict << a;
    }
}

Ref Emitter::compute(std::string_view mnemonic, std::vector<Ref> inputs)
{
    ptx::Instruction instruction = ptx::instructionNamed(mnemonic);
    instruction.operands.resize(inputs.size() + 1, {.kind = ptx::Operand::Kind::Register});
    const isa::Operation operation = isa::decode(instruction).value();
    const Ref result = m_routine.newRegister(widthOf(operation.signature.outputs.front()));
    compute(instruction, operation, {result}, std::move(inputs));
    return result;
}

} // namespace wg::cpu::lower
