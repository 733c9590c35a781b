#include "core/replay/engine/Shortcuts.h"

#include "core/check/kernel/Flow.h"

#include <algorithm>
#include <map>
#include <utility>

namespace wg::replay {
namespace {

using check::Flow;
using cpu::Op;
using cpu::OpKind;

/// Grows the set of the kernel function's ops that must run, until the rest is whole loops.
class Slicer
{
public:
    Slicer(const check::Kernel &kernel, check::Sources sources)
        : m_kernel(kernel), m_ops(kernel.program->ops), m_function(*kernel.program->kernel), m_stored(sources),
          m_isNeeded(Flow::valueCount(m_function))
    {
        for (uint32_t at = kernel.program->entry; at < m_ops.size(); ++at)
            if (m_ops[at].jumps() && m_ops[at].target <= at)
                m_loops[m_ops[at].target].last = at;
        for (auto loop = m_loops.begin(); loop != m_loops.end();)
            loop = findExit(loop->first, loop->second) ? std::next(loop) : m_loops.erase(loop);
    }

    struct Loop {
        uint32_t last = 0;
        uint32_t exit = 0;
    };

    /// By their first op.
    std::map<uint32_t, Loop> skippableLoops(check::Sources targets)
    {
        for (m_hasGrown = true; std::exchange(m_hasGrown, false) && !m_loops.empty();) {
            for (uint32_t at = 0; at < m_ops.size(); ++at) {
                if (m_ops[at].function == &m_function)
                    study(at, targets);
                else if (accesses(at, m_stored) && m_ops[at].kind != OpKind::Load)
                    m_hasGrown |= !std::exchange(m_callsMatter, true);
                else if (m_ops[at].kind == OpKind::Load && m_needsCall)
                    needMemory(at);
            }
        }
        return m_loops;
    }

private:
    /// False unless it has one way in and one way out.
    bool findExit(uint32_t first, Loop &loop) const
    {
        std::vector<uint32_t> exits(m_ops[loop.last].kind == OpKind::Branch, loop.last + 1);
        for (uint32_t at = m_kernel.program->entry; at < m_ops.size(); ++at) {
            const Op &op = m_ops[at];
            const bool isInside = at >= first && at <= loop.last;
            const bool leadsInside = op.target >= first && op.target <= loop.last;
            if (op.kind == OpKind::Switch || (isInside && (op.kind == OpKind::Exit || op.kind == OpKind::Trap)) ||
                (!isInside && op.jumps() && leadsInside && op.target != first))
                return false;
            if (isInside && op.jumps() && !leadsInside)
                exits.push_back(op.target);
        }
        loop.exit = exits.empty() ? 0 : exits.front();
        return loop.exit > loop.last && std::ranges::count(exits, loop.exit) == std::ssize(exits);
    }

    bool accesses(uint32_t at, check::Sources sources) const
    {
        return (m_kernel.pointers.ofOp(at) & (sources | check::Pointers::stored)) != 0;
    }

    void need(const ptx::Operand &operand)
    {
        for (const ptx::Operand &item : operand.parts())
            if (const auto value = Flow::valueOf(m_function, item); value && !m_isNeeded[*value])
                m_hasGrown = m_isNeeded[*value] = true;
    }

    bool isNeeded(const ptx::Operand &operand) const
    {
        return std::ranges::any_of(operand.parts(), [this](const ptx::Operand &item) {
            const auto value = Flow::valueOf(m_function, item);
            return value && m_isNeeded[*value];
        });
    }

    /// Whatever may store where this op loads must then store the right values.
    void needMemory(uint32_t load)
    {
        const check::Sources sources = m_kernel.pointers.ofOp(load);
        const check::Sources more = sources & check::Pointers::stored ? check::Pointers::everything : sources;
        m_hasGrown |= (more & ~(m_stored & m_loaded)) != 0;
        m_stored |= more;
        m_loaded |= more;
    }

    void study(uint32_t at, check::Sources targets)
    {
        const Op &op = m_ops[at];
        if (!op.instruction || op.kind == OpKind::Undefine)
            return;
        const ptx::Instruction &instruction = *op.instruction;
        const auto isAround = [at](const auto &loop) { return at >= loop.first && at <= loop.second.last; };
        const bool isSkipped = std::ranges::any_of(m_loops, isAround);
        const bool stores = op.kind == OpKind::Store || op.kind == OpKind::Atomic;
        // Outside the loops, a function of the user's could go anywhere with wrong arguments.
        const bool callMatters =
            op.kind == OpKind::Call && (m_callsMatter || (!isSkipped && !m_kernel.facts[op.target].isPure));
        const bool hasResult =
            !instruction.operands.empty() && (Flow::hasResult(instruction) || instruction.opcode == "call");
        const bool runsWhole = callMatters || (hasResult && isNeeded(instruction.operands[0])) ||
                               (stores && m_loaded != 0 && accesses(at, m_loaded)) ||
                               (!isSkipped && (op.kind == OpKind::Warp || op.kind == OpKind::Barrier));
        if (runsWhole)
            std::ranges::for_each(instruction.operands, [this](const ptx::Operand &operand) { need(operand); });
        if (runsWhole && op.kind == OpKind::Call)
            m_hasGrown |= !std::exchange(m_needsCall, true);
        if (runsWhole && op.kind == OpKind::Load)
            needMemory(at);
        const bool isTarget = stores && accesses(at, targets);
        if (isTarget)
            need(instruction.operands[instruction.opcode == "atom" ? 1 : 0]);
        if (instruction.guard && !isSkipped)
            need(*instruction.guard);
        if ((runsWhole || isTarget) && isSkipped)
            m_hasGrown = std::erase_if(m_loops, isAround) > 0;
    }

    const check::Kernel &m_kernel;
    std::span<const Op> m_ops;
    const ptx::Function &m_function;
    check::Sources m_stored;     ///< The memory whose stores matter, for their places or their values.
    check::Sources m_loaded = 0; ///< The memory whose values matter.
    std::vector<bool> m_isNeeded;
    std::map<uint32_t, Loop> m_loops;
    bool m_callsMatter = false; ///< Some other function makes such a store.
    bool m_needsCall = false;
    bool m_hasGrown = false;
};

} // namespace

bool skipLoops(cpu::Program &program, const check::Kernel &kernel, check::Sources sources)
{
    const auto loops = Slicer(kernel, sources).skippableLoops(sources);
    for (const auto &[first, loop] : loops) {
        Op &op = program.ops[first];
        op = {.kind = OpKind::Jump, .target = loop.exit, .instruction = op.instruction, .function = op.function};
    }
    return !loops.empty();
}

} // namespace wg::replay
