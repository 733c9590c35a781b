#include "core/cpu/lower/Translator.h"

#include "core/base/Phrase.h"
#include "core/ptx/DebugInfo.h"
#include "core/ptx/Module.h"

namespace wg::cpu::lower {

bool Translator::isAggregate(const ptx::Operand &parameter) const
{
    return parameter.kind == ptx::Operand::Kind::LocalVariable && m_function.variables[parameter.index].isArray;
}

/// What stands for a formal or an actual parameter: its value, or an aggregate's address.
Ref Translator::passed(const ptx::Operand &parameter)
{
    if (parameter.kind == ptx::Operand::Kind::Register)
        return m_operands.registerAt(parameter.index);
    if (parameter.kind != ptx::Operand::Kind::LocalVariable)
        m_emitter.refuse(phrase("The CPU device needs the arguments of a call in registers or in .param variables."));
    const std::optional<Ref> held = m_frame.registerOf(parameter.index);
    return held ? *held : m_frame.addressOf(parameter.index, 0, Width::DoubleWord);
}

/// The places for aggregate results are passed after the arguments.
void Translator::enter()
{
    if (m_frameBase)
        m_emitter.add(OpKind::Enter, {}, {m_emitter.literal(*m_frameBase, Width::DoubleWord)}).op.offset =
            m_emitter.routine().frameBytes;
    if (m_function.isKernel) {
        if (m_calls.hasRecursion())
            m_emitter.move(stackPointer, m_emitter.literal(m_emitter.symbols().program().localRegions.front().address +
                                                               recursionStackBytes,
                                                           Width::DoubleWord));
        return;
    }
    m_emitter.move(m_returnAddress, returnAddress);
    size_t position = 0;
    for (const ptx::Operand &parameter : m_function.parameters)
        m_emitter.move(passed(parameter), passedValue(position++, passed(parameter).width));
    for (const ptx::Operand &result : m_function.results)
        if (isAggregate(result))
            m_emitter.move(passed(result), passedValue(position++, Width::DoubleWord));
}

void Translator::returnToCaller()
{
    if (m_function.isKernel) {
        endBlockWith(OpKind::Exit);
        return;
    }
    for (size_t position = 0; position < m_function.results.size(); ++position)
        if (const ptx::Operand &result = m_function.results[position]; !isAggregate(result))
            m_emitter.move(passedValue(position, passed(result).width), passed(result));
    endBlockWith(OpKind::Return, {m_returnAddress});
}

void Translator::leave(const ptx::Instruction &instruction)
{
    if (instruction.opcode == "ret")
        returnToCaller();
    else
        endBlockWith(instruction.opcode == "exit" ? OpKind::Exit : OpKind::Trap);
}

void Translator::endBlockWith(OpKind kind, std::vector<Ref> inputs)
{
    m_emitter.add(kind, {}, std::move(inputs));
    m_emitter.continueIn(m_emitter.newBlock(), false);
}

uint32_t Translator::blockOf(const ptx::Operand &label) const
{
    if (label.kind != ptx::Operand::Kind::Label)
        m_emitter.refuse(phrase("A branch must go to a label."));
    return m_blockAtInstruction.at(m_function.labels[label.index].instruction);
}

void Translator::addBranch(Ref condition, bool negated, uint32_t target)
{
    Node &node = m_emitter.add(OpKind::Branch, {}, {condition});
    node.op.negated = negated;
    node.targets = {target};
    m_emitter.continueIn(m_emitter.newBlock());
}

void Translator::branch(const ptx::Instruction &instruction)
{
    if (instruction.operands.size() != 1)
        refuse(instruction);
    const uint32_t target = blockOf(instruction.operands.front());
    if (instruction.guard) {
        addBranch(m_operands.input(*instruction.guard, ptx::Type::Pred), false, target);
        return;
    }
    m_emitter.add(OpKind::Jump, {}, {}).targets = {target};
    m_emitter.continueIn(m_emitter.newBlock(), false);
}

void Translator::branchThroughTable(const ptx::Instruction &instruction)
{
    std::vector<Ref> index = inputsOf(instruction, 0, 1, std::array{ptx::Type::U32});
    Node &node = m_emitter.add(OpKind::Switch, {}, std::move(index));
    for (const ptx::Operand *label : Operands::flattened(instruction, 1, 2))
        node.targets.push_back(blockOf(*label));
    m_emitter.continueIn(m_emitter.newBlock(), false);
}

void Translator::call(const ptx::Instruction &instruction)
{
    const std::vector<ptx::Operand> &results = instruction.operands[0].items;
    const ptx::Operand &callee = instruction.operands[1];
    const bool isDirect = callee.kind == ptx::Operand::Kind::Function;
    std::vector<uint32_t> targets = m_calls.targetsOf(instruction);
    if (isDirect && targets.empty()) {
        callSystem(instruction, m_emitter.symbols().program().module->functions[callee.index].name);
        return;
    }
    size_t position = 0;
    const auto pass = [&](const ptx::Operand &actual) {
        const Ref value = passed(actual);
        m_emitter.move(passedValue(position++, value.width), value);
    };
    for (const ptx::Operand &argument : instruction.operands[2].items)
        pass(argument);
    for (const ptx::Operand &result : results)
        if (isAggregate(result))
            pass(result);
    std::vector<Ref> pointer;
    if (!isDirect)
        pointer.push_back(m_operands.input(callee, ptx::Type::U64));
    m_emitter.add(OpKind::Call, {returnAddress}, std::move(pointer)).targets = std::move(targets);
    m_emitter.continueIn(m_emitter.newBlock());
    for (position = 0; position < results.size(); ++position)
        if (!isAggregate(results[position]))
            m_emitter.move(passed(results[position]), passedValue(position, passed(results[position]).width));
}

/// The functions that a GPU's driver supplies.
void Translator::callSystem(const ptx::Instruction &instruction, std::string_view name)
{
    struct SystemCall {
        std::string_view name;
        OpKind kind;
        size_t results;
        size_t arguments;
    };
    static constexpr SystemCall systemCalls[] = {{"vprintf", OpKind::Printf, 1, 2},
                                                 {"__assertfail", OpKind::Assert, 0, 5},
                                                 {"malloc", OpKind::Malloc, 1, 1},
                                                 {"free", OpKind::Free, 0, 1}};
    std::vector<Ref> outputs;
    std::vector<Ref> inputs;
    for (const ptx::Operand &result : instruction.operands[0].items)
        outputs.push_back(passed(result));
    for (const ptx::Operand &argument : instruction.operands[2].items)
        inputs.push_back(passed(argument));
    for (const SystemCall &each : systemCalls) {
        if (each.name == name && each.results == outputs.size() && each.arguments == inputs.size()) {
            // Each block's output then stays in one piece.
            m_emitter.symbols().program().needsOwnBlock |= each.kind == OpKind::Printf;
            m_emitter.add(each.kind, std::move(outputs), std::move(inputs));
            return;
        }
    }
    if (name.starts_with("cuda") || name.starts_with("__cuda"))
        m_emitter.refuse(phrase("The CPU device cannot launch kernels, or call the CUDA runtime, from a kernel."));
    m_emitter.refuse(phrase("The function {} is declared and called, but never defined.", ptx::demangle(name)));
}

} // namespace wg::cpu::lower
