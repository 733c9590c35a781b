#include "core/check/kernel/Pointers.h"

#include "core/check/kernel/Flow.h"
#include "core/cpu/program/Program.h"

#include <algorithm>
#include <map>

namespace wg::check {
namespace {

constexpr unsigned namedSources = 61;
constexpr Sources frameSource = Sources{1} << 61;
/// Not a pointer yet, but a piece of data that could become one when pieces are put together in a frame.
constexpr Sources loadedPiece = Sources{1} << 62;

} // namespace

/// Propagates sources until nothing changes. All threads' local memory counts as one value.
class Pointers::Solver
{
public:
    Solver(Pointers &result, const cpu::Program &program) : m_result(result), m_program(program)
    {
        for (const cpu::Op &op : program.ops)
            if (!m_values.contains(op.function))
                m_values[op.function].resize(Flow::valueCount(*op.function));
        const ptx::Function &kernel = *program.kernel;
        for (size_t at = 0; at < kernel.parameters.size(); ++at)
            if (kernel.variables[kernel.parameters[at].index].bytes >= sizeof(uint64_t))
                add(kernel, kernel.parameters[at], ofParameter(at));
        do {
            m_changed = false;
            for (const auto &[function, values] : m_values)
                for (const ptx::Instruction &instruction : function->body)
                    step(*function, instruction);
        } while (m_changed);
    }

    Sources addressOf(const ptx::Function &function, const ptx::Instruction &instruction)
    {
        const auto address = std::ranges::find_if(instruction.operands, &ptx::Operand::bracketed);
        const Sources sources = address == instruction.operands.end() ? 0 : of(function, *address) & ~loadedPiece;
        return sources && !m_callsThroughPointers ? sources : everything;
    }

private:
    Sources ofVariable(const ptx::Variable &variable)
    {
        // All `extern __shared__` arrays are the same memory.
        const bool isDynamic = variable.isExtern && variable.space == ptx::Space::Shared;
        const std::string_view name = isDynamic ? m_program.sharedRegions.front().name : variable.name;
        const size_t next = m_program.kernel->parameters.size() + m_result.m_ofVariable.size();
        return m_result.m_ofVariable.try_emplace(name, Sources{1} << next % namedSources).first->second;
    }

    Sources of(const ptx::Function &function, const ptx::Operand &operand)
    {
        Sources sources = 0;
        for (const ptx::Operand &item : operand.parts()) {
            if (item.kind == ptx::Operand::Kind::ModuleVariable)
                sources |= ofVariable(m_program.module->variables[item.index]);
            else if (item.kind == ptx::Operand::Kind::Register)
                sources |= m_values[&function][item.index];
            else if (item.kind == ptx::Operand::Kind::LocalVariable)
                sources |= ofOwnVariable(function, item);
        }
        return sources;
    }

    Sources ofOwnVariable(const ptx::Function &function, const ptx::Operand &operand)
    {
        const ptx::Variable &variable = function.variables[operand.index];
        if (variable.space == ptx::Space::Shared)
            return ofVariable(variable);
        grow(m_frames, held(function, operand));
        return frameSource;
    }

    /// What a register or a parameter holds.
    Sources held(const ptx::Function &function, const ptx::Operand &operand)
    {
        const auto value = Flow::valueOf(function, operand);
        return value ? m_values[&function][*value] : 0;
    }

    void grow(Sources &sources, Sources more)
    {
        m_changed |= (more & ~sources) != 0;
        sources |= more;
    }

    void add(const ptx::Function &function, const ptx::Operand &target, Sources sources)
    {
        for (const ptx::Operand &item : target.parts()) {
            if (const auto value = Flow::valueOf(function, item))
                grow(m_values[&function][*value], sources);
        }
    }

    void call(const ptx::Function &caller, const ptx::Instruction &instruction)
    {
        const std::vector<ptx::Operand> &operands = instruction.operands;
        m_callsThroughPointers |= operands[1].kind != ptx::Operand::Kind::Function;
        if (m_callsThroughPointers)
            return;
        const ptx::Function &callee = m_program.module->functions[operands[1].index];
        if (!m_values.contains(&callee)) {
            add(caller, operands[0], stored);
            return;
        }
        for (size_t at = 0; at < std::min(callee.parameters.size(), operands[2].items.size()); ++at)
            add(callee, callee.parameters[at], held(caller, operands[2].items[at]));
        for (const ptx::Operand &result : callee.results)
            add(caller, operands[0], held(callee, result));
    }

    Sources loaded(const ptx::Function &function, const ptx::Instruction &instruction)
    {
        const ptx::Operand &address = instruction.operands[1];
        if (instruction.has("param") && address.kind == ptx::Operand::Kind::LocalVariable)
            return held(function, address);
        const Sources from = of(function, address);
        Sources sources = (from & (frameSource | stored) ? m_frames : 0) | (from & ~frameSource ? loadedPiece : 0);
        if (sources & loadedPiece && ptx::byteSize(instruction.types.front()) >= sizeof(uint64_t))
            sources |= stored;
        return sources;
    }

    void step(const ptx::Function &function, const ptx::Instruction &instruction)
    {
        const std::string_view opcode = instruction.opcode;
        const std::vector<ptx::Operand> &operands = instruction.operands;
        if (opcode == "call") {
            call(function, instruction);
            return;
        }
        const bool scales = opcode == "mul" || opcode == "shl" || opcode == "div" || opcode == "rem";
        if (operands.size() < 2 || instruction.types.empty() || ptx::isFloat(instruction.types.front()) || scales ||
            opcode == "setp")
            return;
        if (opcode == "ld" || opcode == "ldu" || opcode == "atom") {
            add(function, operands[0], loaded(function, instruction));
        } else if (Flow::hasResult(instruction)) {
            for (size_t at = opcode == "mad" ? 3 : 1; at < operands.size(); ++at)
                add(function, operands[0], of(function, operands[at]));
        } else if (opcode == "st" && of(function, operands[0]) & (frameSource | stored)) {
            grow(m_frames, of(function, operands[1]));
        }
    }

    Pointers &m_result;
    const cpu::Program &m_program;
    std::map<const ptx::Function *, std::vector<Sources>> m_values;
    Sources m_frames = 0;
    bool m_changed = false;
    bool m_callsThroughPointers = false;
};

Pointers::Pointers(const cpu::Program &program)
{
    Solver solver(*this, program);
    for (const cpu::Op &op : program.ops) {
        const bool accesses =
            op.kind == cpu::OpKind::Load || op.kind == cpu::OpKind::Store || op.kind == cpu::OpKind::Atomic;
        m_ofOp.push_back(accesses && !op.internal ? solver.addressOf(*op.function, *op.instruction) : 0);
    }
}

Sources Pointers::ofParameter(size_t index)
{
    return Sources{1} << index % namedSources;
}

Sources Pointers::ofVariable(std::string_view symbol) const
{
    const auto found = m_ofVariable.find(symbol);
    return found == m_ofVariable.end() ? 0 : found->second;
}

} // namespace wg::check
