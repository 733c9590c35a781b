#include "core/cpu/lower/Translator.h"

#include "core/base/Phrase.h"
#include "core/ptx/Module.h"

#include <cmath>
#include <unordered_map>

namespace wg::cpu::lower {
namespace {

/// The function's own registers come first, so that they keep their indices.
Routine &withPtxRegisters(Routine &routine)
{
    for (const ptx::Register &each : routine.function->registers)
        routine.newRegister(widthOf(each.type));
    routine.blocks.emplace_back();
    return routine;
}

} // namespace

Translator::Translator(Symbols &symbols, const CallGraph &calls, Routine &routine, std::optional<uint32_t> frameBase,
                       const LoweringOptions &options)
    : m_calls(calls), m_function(*routine.function), m_frameBase(frameBase),
      m_emitter(symbols, withPtxRegisters(routine)), m_frame(m_emitter, frameBase, options),
      m_operands(m_emitter, m_frame), m_carry(routine.newRegister(Width::Word)),
      m_returnAddress(routine.newRegister(Width::Word))
{}

void Translator::translate()
{
    // Debug information has a label on most lines. Only those that something jumps to begin a block.
    for (const ptx::Instruction &instruction : m_function.body) {
        if (instruction.opcode != "bra" && instruction.opcode != "brx")
            continue;
        for (const ptx::Operand *operand : Operands::flattened(instruction, 0, 2))
            if (operand->kind == ptx::Operand::Kind::Label)
                if (const uint32_t at = m_function.labels[operand->index].instruction;
                    !m_blockAtInstruction.contains(at))
                    m_blockAtInstruction[at] = m_emitter.newBlock();
    }
    enter();
    for (uint32_t at = 0; at <= m_function.body.size(); ++at) {
        if (const auto labelled = m_blockAtInstruction.find(at); labelled != m_blockAtInstruction.end())
            m_emitter.continueIn(labelled->second);
        if (at < m_function.body.size())
            translateGuarded(m_function.body[at]);
    }
    returnToCaller();
}

void Translator::translateGuarded(const ptx::Instruction &instruction)
{
    m_emitter.setInstruction(&instruction);
    if (!instruction.guard || instruction.opcode == "bra") {
        translateUnguarded(instruction);
        return;
    }
    const uint32_t after = m_emitter.newBlock();
    addBranch(m_operands.input(*instruction.guard, ptx::Type::Pred), true, after);
    translateUnguarded(instruction);
    m_emitter.continueIn(after);
}

void Translator::translateUnguarded(const ptx::Instruction &instruction)
{
    static const std::unordered_map<std::string_view, Handler> handlers{{"mov", &Translator::move},
                                                                        {"add", &Translator::add},
                                                                        {"div", &Translator::divide},
                                                                        {"ld", &Translator::load},
                                                                        {"ldu", &Translator::load},
                                                                        {"st", &Translator::store},
                                                                        {"atom", &Translator::atomic},
                                                                        {"red", &Translator::atomic},
                                                                        {"membar", &Translator::fence},
                                                                        {"fence", &Translator::fence},
                                                                        {"cvta", &Translator::convertAddress},
                                                                        {"isspacep", &Translator::testSpace},
                                                                        {"bar", &Translator::barrier},
                                                                        {"barrier", &Translator::barrier},
                                                                        {"activemask", &Translator::activeMask},
                                                                        {"bra", &Translator::branch},
                                                                        {"brx", &Translator::branchThroughTable},
                                                                        {"call", &Translator::call},
                                                                        {"ret", &Translator::leave},
                                                                        {"exit", &Translator::leave},
                                                                        {"trap", &Translator::leave},
                                                                        {"brkpt", &Translator::leave},
                                                                        {"nanosleep", &Translator::ignore},
                                                                        {"prefetch", &Translator::ignore},
                                                                        {"prefetchu", &Translator::ignore}};
    if (instruction.has("b128"))
        refuse(instruction);
    const auto found = handlers.find(instruction.opcode);
    (this->*(found == handlers.end() ? &Translator::compute : found->second))(instruction);
    m_operands.finishOutputs();
}

void Translator::refuse(const ptx::Instruction &instruction) const
{
    m_emitter.refuse(phrase("The CPU device cannot execute the instruction {}: it is misspelt, or needs a real GPU.",
                            instruction.mnemonic));
}

std::vector<Ref> Translator::inputsOf(const ptx::Instruction &instruction, size_t first, size_t last,
                                      std::span<const ptx::Type> types)
{
    const auto operands = Operands::flattened(instruction, first, last);
    if (operands.size() != types.size())
        refuse(instruction);
    std::vector<Ref> refs;
    for (size_t at = 0; at < types.size(); ++at)
        refs.push_back(m_operands.input(*operands[at], types[at]));
    return refs;
}

std::vector<Ref> Translator::outputsOf(const ptx::Instruction &instruction, std::span<const ptx::Type> types)
{
    const auto operands = Operands::flattened(instruction, 0, 1);
    if (operands.size() != types.size())
        refuse(instruction);
    std::vector<Ref> refs;
    for (size_t at = 0; at < types.size(); ++at)
        refs.push_back(m_operands.output(*operands[at], types[at]));
    return refs;
}

void Translator::move(const ptx::Instruction &instruction)
{
    if (Operands::flattened(instruction, 0, 2).size() != 2 || instruction.types.size() != 1) {
        compute(instruction);
        return;
    }
    std::vector<Ref> inputs = inputsOf(instruction, 1, 2, instruction.types);
    m_emitter.add(OpKind::Move, outputsOf(instruction, instruction.types), std::move(inputs));
}

/// NVVM takes the address of a variable in the frame as `add %rd, %SP, offset`.
void Translator::add(const ptx::Instruction &instruction)
{
    const std::vector<ptx::Operand> &operands = instruction.operands;
    if (operands.size() == 3 && operands[1].kind == ptx::Operand::Kind::Register &&
        operands[2].kind == ptx::Operand::Kind::Integer) {
        const std::string &base = m_function.registers[operands[1].index].name;
        if (const auto variable =
                base == "%SP" || base == "%SPL" ? m_frame.namedVariableAt(operands[2].value) : std::nullopt) {
            m_emitter.move(m_operands.output(operands[0], ptx::Type::U64), *variable);
            return;
        }
    }
    compute(instruction);
}

/// Dividing by a power of two is the same as multiplying by its reciprocal, and several times slower.
void Translator::divide(const ptx::Instruction &instruction)
{
    const std::vector<ptx::Operand> &operands = instruction.operands;
    int exponent = 0;
    if (instruction.mnemonic != "div.rn.f32" || operands.size() != 3 ||
        operands[2].kind != ptx::Operand::Kind::Float32 ||
        std::frexp(std::bit_cast<float>(uint32_t(operands[2].value)), &exponent) != 0.5f || std::abs(exponent) > 100) {
        compute(instruction);
        return;
    }
    const Ref reciprocal = m_emitter.literal(std::bit_cast<uint32_t>(std::ldexp(1.0f, 1 - exponent)), Width::Word);
    const Ref product = m_emitter.compute("mul.rn.f32", {m_operands.input(operands[1], ptx::Type::F32), reciprocal});
    m_emitter.move(m_operands.output(operands[0], ptx::Type::F32), product);
}

void Translator::compute(const ptx::Instruction &instruction)
{
    const std::optional<isa::Operation> operation = isa::decode(instruction);
    if (!operation) {
        const std::optional<isa::WarpOperation> collective = isa::decodeWarp(instruction);
        if (!collective)
            refuse(instruction);
        warp(instruction, *collective);
        return;
    }
    std::vector<Ref> inputs = inputsOf(instruction, 1, instruction.operands.size(), operation->signature.inputs);
    std::vector<Ref> outputs = outputsOf(instruction, operation->signature.outputs);
    if (operation->readsCarry)
        inputs.push_back(m_carry);
    if (operation->writesCarry)
        outputs.push_back(m_carry);
    if (inputs.size() > maxComputeOperands || outputs.size() > maxComputeOperands)
        refuse(instruction);
    m_emitter.compute(instruction, *operation, std::move(outputs), std::move(inputs));
}

/// Threads can wait before such a node and after it, so it is a block by itself.
Node &Translator::addWaitingNode(OpKind kind, std::vector<Ref> outputs, std::vector<Ref> inputs)
{
    const uint32_t own = m_emitter.newBlock();
    const uint32_t after = m_emitter.newBlock();
    m_emitter.continueIn(own);
    Node &node = m_emitter.add(kind, std::move(outputs), std::move(inputs));
    m_emitter.continueIn(after);
    return node;
}

void Translator::warp(const ptx::Instruction &instruction, const isa::WarpOperation &operation)
{
    Program &program = m_emitter.symbols().program();
    program.usesWarps = true;
    const size_t end = instruction.operands.size() - (operation.hasMemberMask ? 1 : 0);
    std::vector<Ref> inputs = inputsOf(instruction, 1, end, operation.signature.inputs);
    inputs.push_back(operation.hasMemberMask ? m_operands.input(instruction.operands.back(), ptx::Type::B32)
                                             : m_emitter.literal(~0U, Width::Word));
    addWaitingNode(OpKind::Warp, outputsOf(instruction, operation.signature.outputs), std::move(inputs)).op.warp =
        &program.warpOperations.emplace_back(operation);
}

void Translator::activeMask(const ptx::Instruction &instruction)
{
    m_emitter.symbols().program().usesWarps = true;
    m_emitter.add(OpKind::ActiveMask, outputsOf(instruction, instruction.types), {});
}

void Translator::barrier(const ptx::Instruction &instruction)
{
    Program &program = m_emitter.symbols().program();
    const std::vector<ptx::Operand> &operands = instruction.operands;
    const bool reduces = instruction.has("red");
    if (instruction.has("cluster") || operands.size() < (reduces ? 3U : 1U))
        refuse(instruction);
    if (instruction.has("warp")) {
        program.usesWarps = true;
        addWaitingNode(OpKind::Warp, {}, {m_operands.input(operands[0], ptx::Type::B32)});
        return;
    }
    const size_t first = reduces ? 1 : 0;
    const bool counts = operands.size() == (reduces ? 4U : 2U);
    std::vector<Ref> inputs{m_operands.input(operands[first], ptx::Type::U32),
                            counts ? m_operands.input(operands[first + 1], ptx::Type::U32)
                                   : m_emitter.literal(0, Width::Word)};
    if (reduces)
        inputs.push_back(m_operands.input(operands.back(), ptx::Type::Pred));
    program.needsOwnBlock |=
        reduces || counts || operands[first].kind != ptx::Operand::Kind::Integer || operands[first].value != 0;
    addWaitingNode(OpKind::Barrier, reduces ? outputsOf(instruction, instruction.types) : std::vector<Ref>(),
                   std::move(inputs))
        .op.barrier = instruction.has("arrive") ? BarrierMode::Arrive
                      : !reduces                ? BarrierMode::Sync
                      : instruction.has("popc") ? BarrierMode::Count
                      : instruction.has("and")  ? BarrierMode::All
                                                : BarrierMode::Any;
}

} // namespace wg::cpu::lower
