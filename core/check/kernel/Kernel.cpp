#include "core/check/kernel/Kernel.h"

#include "core/check/kernel/Detours.h"
#include "core/check/kernel/Flow.h"

#include <algorithm>
#include <map>

namespace wg::check {
namespace {

using cpu::Op;
using cpu::OpKind;

/// What a function does, with all that it calls.
struct Effects {
    Roles roles = 0;
    bool meets = false; ///< It has a barrier or a warp instruction.
    bool hasBarrier = false;

    void add(const Effects &other)
    {
        roles |= other.roles;
        meets |= other.meets;
        hasBarrier |= other.hasBarrier;
    }
};

bool hasAny(const ptx::Instruction &instruction, std::initializer_list<std::string_view> modifiers)
{
    return std::ranges::any_of(modifiers, [&](std::string_view each) { return instruction.has(each); });
}

/// Works out the facts of one function's ops, once those of its callees are known.
class FunctionStudy
{
public:
    FunctionStudy(Kernel &kernel, std::map<const ptx::Function *, Effects> &effects, uint32_t begin)
        : m_kernel(kernel), m_ops(kernel.program->ops), m_effects(effects), m_begin(begin),
          m_end(kernel.program->endOfFunction(begin)), m_function(*m_ops[begin].function)
    {}

    void run()
    {
        Effects all;
        bool settlesAhead = false;
        std::vector<uint32_t> meetings;
        for (uint32_t at = m_end; at-- > m_begin;) {
            const Effects effects = study(at, settlesAhead);
            settlesAhead = (settlesAhead && !effects.hasBarrier) ||
                           (effects.roles & rolesOf(Role::Settle, Role::BlockAtomic)) != 0;
            if (effects.meets && m_kernel.facts[at].place)
                meetings.push_back(at);
            all.add(effects);
        }
        m_effects[&m_function] = all;
        const bool isPure = !all.meets && !(all.roles & signalRoles);
        for (uint32_t at = m_begin; at < m_end; ++at)
            m_kernel.facts[at].isPure = isPure && !m_kernel.facts[at].place;
        // An optimiser's layout says nothing of where the source returns.
        if (m_kernel.program->module->isDebug)
            findDetours(m_kernel, m_begin, m_end, meetings);
    }

private:
    Effects study(uint32_t at, bool settlesAhead)
    {
        const Op &op = m_ops[at];
        OpFacts &facts = m_kernel.facts[at];
        Effects effects;
        switch (op.kind) {
        case OpKind::Load:
        case OpKind::Store:
        case OpKind::Atomic:
            if (op.internal)
                return {};
            facts.role = roleOf(at, settlesAhead);
            effects.roles = rolesOf(facts.role);
            if (hasAny(*op.instruction, {"release", "acq_rel"}))
                noteFence(op, facts);
            break;
        case OpKind::Fence: noteFence(op, facts); break;
        case OpKind::Barrier: return {.meets = true, .hasBarrier = true};
        case OpKind::Warp: return {.meets = true};
        case OpKind::Call:
            if (const auto callee = m_effects.find(m_ops[op.target].function);
                op.inputs.empty() && callee != m_effects.end())
                effects = callee->second;
            break;
        case OpKind::Printf: markPrinted(at); break;
        case OpKind::Malloc:
        case OpKind::Free: m_kernel.usesHeap = true; break;
        default: break;
        }
        if (effects.roles & (updateRoles | rolesOf(Role::AtomicRead)) && fateOf(op).isCompared) {
            facts.isTicket = true;
            facts.mayTakeOver = facts.place && !isInGroupLibrary(op);
            m_kernel.hasTickets = true;
            m_kernel.waits |= innermostLoop(m_ops, at, m_end).has_value();
        }
        return effects;
    }

    bool isInGroupLibrary(const Op &op) const
    {
        const std::vector<std::string> &files = m_kernel.program->module->files;
        const auto file = size_t(op.instruction->location.file);
        return file > 1 && file < files.size() && files[file].find("cooperative_groups") != std::string::npos;
    }

    void noteFence(const Op &op, OpFacts &facts)
    {
        facts.releases = true;
        facts.isBlockScoped = op.instruction->has("cta");
        m_kernel.hasFences = true;
        m_kernel.hasDeviceFences |= !facts.isBlockScoped;
    }

    Role roleOf(uint32_t at, bool settlesAhead)
    {
        const Op &op = m_ops[at];
        const ptx::Instruction &instruction = *op.instruction;
        if (op.kind == OpKind::Atomic)
            return instruction.has("cta")                                            ? Role::BlockAtomic
                   : hasAny(instruction, {"min", "max", "and", "or", "exch", "cas"}) ? Role::Settle
                                                                                     : Role::Count;
        const bool isAtomic = hasAny(instruction, {"relaxed", "acquire", "release"});
        const bool isVolatile = hasAny(instruction, {"volatile", "cv"});
        if (op.kind == OpKind::Store)
            return isAtomic ? Role::AtomicWrite : isVolatile ? Role::VolatileWrite : Role::Write;
        if (isAtomic || ((isVolatile || instruction.has("cg")) && readsFlag(at)))
            return Role::AtomicRead;
        return isVolatile ? Role::VolatileRead : settlesAhead ? Role::Peek : Role::Read;
    }

    /// A flag is waited for, or only tested. A helper that returns what it read gets the benefit of the doubt.
    bool readsFlag(uint32_t at)
    {
        const Flow::Fate fate = fateOf(m_ops[at]);
        if (!fate.isCompared || !fate.isPassedOn)
            return !fate.isPassedOn;
        const std::optional<Loop> loop = innermostLoop(m_ops, at, m_end);
        return loop && std::none_of(&m_ops[loop->first], &m_ops[loop->last],
                                    [](const Op &op) { return op.kind == OpKind::Store && !op.internal; });
    }

    /// The compiler puts the arguments in the frame just before the call, at the call's own location.
    void markPrinted(uint32_t call)
    {
        for (uint32_t at = call; at-- > m_begin;) {
            const Op &op = m_ops[at];
            const bool prepares = op.kind == OpKind::Store || op.kind == OpKind::Move || op.kind == OpKind::Compute;
            if (!prepares || !op.instruction || op.instruction->location != m_ops[call].instruction->location)
                return;
            m_kernel.facts[at].isPrinted = op.kind == OpKind::Store;
        }
    }

    Flow::Fate fateOf(const Op &op)
    {
        if (!m_flow)
            m_flow.emplace(m_function);
        return m_flow->fateOf(*op.instruction);
    }

    Kernel &m_kernel;
    std::span<const Op> m_ops;
    std::map<const ptx::Function *, Effects> &m_effects;
    uint32_t m_begin;
    uint32_t m_end;
    const ptx::Function &m_function;
    std::optional<Flow> m_flow;
};

} // namespace

Kernel::Kernel(std::unique_ptr<cpu::Program> lowered, std::span<const std::string> headers)
    : program(std::move(lowered)), pointers(*program)
{
    for (const Place place : placesOf(*program, headers))
        facts.push_back({.place = place});
    std::map<const ptx::Function *, Effects> effects;
    for (uint32_t begin = 0; begin < facts.size(); begin = program->endOfFunction(begin))
        FunctionStudy(*this, effects, begin).run();
    waits |= program->synchronisesGrid;
}

Usage Kernel::usageOf(Sources sources) const
{
    Usage usage;
    for (uint32_t at = 0; at < facts.size(); ++at) {
        if (pointers.ofOp(at) & (sources | Pointers::stored)) {
            usage.roles |= rolesOf(facts[at].role);
            usage.smallestBytes = std::min(usage.smallestBytes, accessBytes(program->ops[at]));
        }
    }
    return usage;
}

} // namespace wg::check
