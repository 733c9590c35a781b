#include "core/cpu/exec/Gang.h"

#include "core/base/Phrase.h"
#include "core/cpu/exec/Constants.h"
#include "core/cpu/exec/SystemCalls.h"
#include "core/cpu/program/Program.h"

#include <utility>

namespace wg::cpu {

Gang::Gang(Workshop &workshop)
    : m_state(workshop), m_program(workshop.program), m_memory(m_state), m_barriers(m_state), m_warps(m_state),
      m_tracer(m_state, m_memory)
{
    for (Slot slot = 0; slot < m_program.constants.size(); ++slot)
        if (const Constant &constant = m_program.constants[slot]; constant.kind == Constant::Kind::BlockIndex)
            m_blockIndexSlots.emplace_back(slot, std::array{&Dim3::x, &Dim3::y, &Dim3::z}[constant.value]);
}

void Gang::attach(LaunchState &launch)
{
    // The thread's own indices depend on the shape alone, and are the slow ones to tabulate.
    std::vector<Value> &constants = m_state.workshop.constants;
    constants.resize(m_program.constants.size());
    for (Slot slot = 0; slot < constants.size(); ++slot) {
        if (constants[slot].isUniform())
            constants[slot] = valueOf(m_program.constants[slot], m_state.workshop, launch);
        m_state.registers[slot] = constants[slot];
    }
    m_next = &m_program.ops[m_program.entry];
    m_state.launch = &launch;
    m_tracer.forgetRegions();
    if (launch.observation && launch.observation->makeObserver)
        m_state.observer = launch.observation->makeObserver();
    m_state.watchpoint =
        m_state.observer && launch.observation->watchpoint ? &*launch.observation->watchpoint : nullptr;
}

void Gang::detach()
{
    m_state.observer.reset();
    m_state.launch = nullptr;
}

void Gang::start(Dim3 firstBlock, const Lanes &threads)
{
    m_state.firstBlock = firstBlock;
    for (const auto &[slot, axis] : m_blockIndexSlots)
        m_state.registers[slot].base = firstBlock.*axis;
    m_state.scheduler.start(threads);
    m_barriers.reset();
    m_next = &m_program.ops[m_program.entry];
    m_abandoned = m_state.hasFaulted = false;
    m_opsUntilPause = opsBetweenPauses;
    m_pauses = m_yields = 0;
    m_clock = 0;
    if (m_state.observer) {
        m_memory.clearShared();
        m_state.hasMetWatchpoint = false;
        if (const Snapshot *snapshot = m_state.launch->observation->resumesFrom)
            restore(*snapshot);
        m_state.observer->blockStarted(*this);
    }
}

LaneMask Gang::predicate(Slot slot) const
{
    LaneMask lanes;
    m_state.registers.write(lanes.words.data(), slot, m_state.registers[slot], {~uint64_t{0}, nullptr});
    return lanes;
}

Gang::Outcome Gang::run()
{
    m_outcome = Outcome::Finished;
    if (!m_state.observer) {
        interpret<false, true>();
        return m_outcome;
    }
    if (m_state.watchpoint)
        interpret<true, true>();
    else
        interpret<true, false>();
    if (m_outcome == Outcome::Finished)
        m_state.observer->blockFinished();
    return m_outcome;
}

template <bool observed, bool traced>
void Gang::interpret()
{
    Scheduler &scheduler = m_state.scheduler;
    bool isTracing = false;
    for (const Op *next = m_next; next;) {
        while (next >= scheduler.horizon())
            next = scheduler.meet(next);
        if (traced && !(observed && m_state.hasMetWatchpoint) && (isTracing || next->beginsBlock)) {
            const Op *after = m_tracer.run(*next);
            isTracing = after != nullptr;
            if (isTracing && std::exchange(next, after) != after && after->beginsBlock)
                continue;
        }
        const Op &op = *next++;
        if constexpr (observed) {
            if (m_abandoned)
                return;
            m_state.announceBefore(op);
        }
        switch (op.kind) {
        case OpKind::Undefine: m_state.registers[op.outputs[0]] = {}; break;
        case OpKind::Move: move(op.outputs[0], op.inputs[0]); break;
        case OpKind::Compute:
            if (const BranchMemo::Parting *parting = observed ? nullptr : knownParting(op)) {
                next = branchAsKnown(*next, *parting);
                continue;
            }
            compute(op);
            break;
        case OpKind::Load: m_memory.load(op); break;
        case OpKind::Store: m_memory.store(op); break;
        case OpKind::Atomic: m_memory.atomic(op); break;
        case OpKind::Fence: std::atomic_thread_fence(std::memory_order_seq_cst); break;
        case OpKind::ActiveMask: m_warps.activeMask(op); break;
        case OpKind::Clock: readClock(op); break;
        case OpKind::Enter: enter(op); break;
        case OpKind::Printf:
        case OpKind::Assert:
        case OpKind::Malloc:
        case OpKind::Free: callSystem(m_state, m_memory, op); break;
        case OpKind::Trap:
            m_state.fail(FindingKind::DeviceFault, op, m_state.active().first,
                         phrase("{} executes a trap, which ends the launch.", m_state.nameOf(m_state.active().first)));
        // The rest change which threads are active, so each tells the observer itself.
        case OpKind::Barrier: next = m_barriers.arrive(op) ? next : switchThreads(); continue;
        case OpKind::Warp: next = m_warps.arrive(op) ? next : switchThreads(); continue;
        case OpKind::Jump:
            m_state.announceAfter(op);
            next = jump(op, &m_program.ops[op.target]);
            continue;
        case OpKind::Branch:
            m_state.announceAfter(op);
            next = branch(op);
            continue;
        case OpKind::Call:
        case OpKind::Return:
        case OpKind::Switch: next = jumpByValue(op); continue;
        case OpKind::Exit:
            m_state.announceAfter(op);
            if (!observed && scheduler.isConverged())
                return;
            scheduler.retire(scheduler.active());
            next = switchThreads();
            continue;
        }
        if constexpr (observed)
            m_state.announceAfter(op);
    }
}

void Gang::move(Slot to, Slot from)
{
    Registers &registers = m_state.registers;
    if (registers[from].isRow() && to != from)
        m_state.assign(to, registers.row(from));
    else
        registers[to] = registers[from];
}

void Gang::compute(const Op &op)
{
    Registers &registers = m_state.registers;
    // By far the commonest op of debug builds: a step along an array.
    if (op.algebra == Algebra::Sum) {
        const Value a = registers[op.inputs[0]];
        const Value b = registers[op.inputs[1]];
        if ((a.isUniform() || b.isUniform()) && !a.isRow() && !b.isRow()) {
            registers[op.outputs[0]] = {Value::wrapped(a.base + b.base, widthOf(op.type)),
                                        a.pattern ? a.pattern : b.pattern};
            return;
        }
    }
    std::array<Value, maxComputeOperands> inputs;
    std::array<uint64_t, maxComputeOperands> bases;
    bool isUniform = true;
    bool hasRow = false;
    for (size_t at = 0; at < op.inputs.size(); ++at) {
        const Value &value = inputs[at] = registers[op.inputs[at]];
        bases[at] = value.base;
        isUniform &= value.isUniform();
        hasRow |= value.isRow();
    }
    if (isUniform) {
        std::array<uint64_t, maxComputeOperands> results;
        op.scalar(results.data(), bases.data(), op.variant);
        for (size_t at = 0; at < op.outputs.size(); ++at)
            registers[op.outputs[at]] = {results[at]};
        return;
    }
    if (op.algebra != Algebra::None && computeWithoutRows(op, inputs.data(), hasRow))
        return;
    std::array<void *, maxComputeOperands> rows;
    for (size_t at = 0; at < op.outputs.size(); ++at) {
        rows[at] = registers.row(op.outputs[at]);
        registers[op.outputs[at]] = Value::inRow();
    }
    registers.evaluate(op, inputs.data(), rows.data(), m_state.active(), m_state.scheduler.writable(op.outputs[0]));
}

bool Gang::computeWithoutRows(const Op &op, const Value *inputs, bool hasRow)
{
    if (const std::optional<PatternAlgebra::Choice> choice = PatternAlgebra::choiceOf(op, inputs)) {
        move(op.outputs[0], op.inputs[choice->chosen]);
        return true;
    }
    return !hasRow && m_state.workshop.algebra.apply(op, {inputs[0], inputs[1], inputs[2]}, m_state.registers,
                                                     m_state.active(), m_state.registers[op.outputs[0]]);
}

void Gang::enter(const Op &op)
{
    if (m_state.registers[op.inputs[0]].isUniform() && int64_t(m_state.registers[op.inputs[0]].base) >= 0)
        return;
    m_state.active().mask.forEach([&](unsigned lane) {
        if (int64_t(value(op.inputs[0], lane)) < 0)
            m_state.fail(FindingKind::DeviceFault, op, lane,
                         phrase("{} has run out of stack: its recursion is too deep, or never ends. The limit is {} "
                                "bytes a thread.",
                                m_state.nameOf(lane), recursionStackBytes));
    });
}

/// An observed launch must do the same every time, so its clock only counts how often it is read.
void Gang::readClock(const Op &op)
{
    constexpr uint64_t observedTick = 10'000;
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    m_clock = m_state.observer ? m_clock + observedTick
                               : std::max<uint64_t>(m_clock + 1, std::chrono::nanoseconds(now).count());
    m_state.registers[op.outputs[0]] = {m_clock};
}

} // namespace wg::cpu
