#include "core/cpu/exec/Gang.h"

#include "core/base/Phrase.h"
#include "core/base/Prose.h"
#include "core/cpu/Words.h"
#include "core/cpu/memory/Address.h"
#include "core/cpu/program/Program.h"
#include "core/cpu/program/SourceLine.h"

#include <algorithm>
#include <utility>

namespace wg::cpu {
namespace {

/// A loop that polls memory gives way after this many rounds, since it may be waiting for the others.
constexpr int64_t pollsBetweenPauses = 4;
/// Any other loop gives way only when it has run for so long that it may never end by itself.
constexpr uint32_t pausesBetweenYields = 256;
/// A gang that has yielded this often may be waiting for another block. That is far likelier if it stores nothing, so
/// then each time counts for more.
constexpr uint32_t yieldsUntilStalled = 2048;
constexpr uint32_t idleYieldWeight = 256;

} // namespace

const Op *Gang::jump(const Op &from, const Op *to)
{
    if (to > &from)
        return to;
    m_opsUntilPause -= !from.jumps() ? 16 : from.polls ? opsBetweenPauses / pollsBetweenPauses : &from - to + 1;
    return m_opsUntilPause > 0 ? to : pause(from, to);
}

const Op *Gang::pause(const Op &from, const Op *to)
{
    m_opsUntilPause = opsBetweenPauses;
    LaunchState &launch = *m_state.launch;
    if (const std::optional<std::string> reason = launch.poll()) {
        const unsigned lane = m_state.active().first;
        Finding finding = m_state.findingAt(FindingKind::Timeout, from, lane,
                                            sentences({*reason, stillRunning(m_state.nameOf(lane))}));
        finding.count = m_state.active().mask.count();
        throw Fault{std::move(finding)};
    }
    if (launch.hasEnded()) {
        m_outcome = Outcome::Ended;
        return nullptr;
    }
    const bool polls = from.polls && from.kind != OpKind::Call;
    if (++m_pauses % pausesBetweenYields != 0 && !polls)
        return to;

    if (!m_state.scheduler.isConverged()) {
        m_state.scheduler.park(m_state.active(), to, Scheduler::State::Yielded);
        to = switchThreads();
    }
    m_yields += std::exchange(m_state.hasStored, false) && polls ? 1 : idleYieldWeight;
    if (m_yields < yieldsUntilStalled)
        return to;
    m_yields = yieldsUntilStalled - idleYieldWeight;
    m_next = to;
    m_outcome = Outcome::Stalled;
    return nullptr;
}

/// Threads whose next op is the exit need not wait for it.
void Gang::leaveAt(const Lanes &lanes, const Op *op)
{
    if (op->kind == OpKind::Exit && !(m_state.observer && m_state.launch->watched[m_program.indexOf(*op)]))
        m_state.scheduler.retire(lanes);
    else
        m_state.scheduler.park(lanes, op, Scheduler::State::Ready);
}

const Op *Gang::branch(const Op &op)
{
    const Value &condition = m_state.registers[op.inputs[0]];
    if (condition.isUniform())
        return bool(condition.base) != op.negated ? jump(op, &m_program.ops[op.target]) : &op + 1;
    m_state.simd.part(m_state.active(), m_state.registers.row(op.inputs[0]), m_parting.whereSet, m_parting.whereClear);
    return diverge(op, m_parting.whereSet, m_parting.whereClear);
}

const BranchMemo::Parting *Gang::knownParting(const Op &comparison)
{
    const Registers &registers = m_state.registers;
    if (!BranchMemo::feedsBranch(comparison) ||
        PatternAlgebra::compare(comparison, registers[comparison.inputs[0]], registers[comparison.inputs[1]]))
        return nullptr;
    return m_state.workshop.branches.find(comparison, registers);
}

const Op *Gang::branchAsKnown(const Op &op, const BranchMemo::Parting &parting)
{
    const Lanes &active = m_state.active();
    const Lanes &threads = m_state.workshop.patterns.threads();
    if (active.full == threads.chunks)
        return diverge(op, parting.whereSet, parting.whereClear);
    m_state.simd.part(active, parting.whereSet.chunkMasks(), m_parting.whereSet, m_parting.whereClear);
    return diverge(op, m_parting.whereSet, m_parting.whereClear);
}

/// On each side the condition is known from then on.
const Op *Gang::diverge(const Op &op, const Lanes &whereSet, const Lanes &whereClear)
{
    struct Side {
        const Lanes *lanes;
        const Op *next;
        bool condition;
    };
    Side first{op.negated ? &whereSet : &whereClear, &op + 1, op.negated};
    Side second{op.negated ? &whereClear : &whereSet, &m_program.ops[op.target], !op.negated};
    if (first.lanes->empty() || (second.next < first.next && !second.lanes->empty()))
        std::swap(first, second);
    Value &condition = m_state.registers[op.inputs[0]];
    if (!second.lanes->empty()) {
        condition = {second.condition};
        leaveAt(*second.lanes, second.next);
        m_state.scheduler.setActive(*first.lanes);
    }
    condition = {first.condition};
    return jump(op, first.next);
}

const Op *Gang::destinationOf(const Op &op, unsigned lane) const
{
    const uint64_t choice = op.inputs.empty() ? 0 : value(op.inputs[0], lane);
    if (op.kind == OpKind::Call && !op.inputs.empty()) {
        const uint64_t function = (choice - address::ofFunction(0)) / address::functionSpacing;
        if (std::find(op.targets.begin(), op.targets.end(), function) == op.targets.end())
            m_state.fail(
                FindingKind::DeviceFault, op, lane,
                phrase("{} calls through a pointer that is not the address of a __device__ function of that type.",
                       m_state.nameOf(lane)));
        return &m_program.ops[m_program.functionEntries[function]];
    }
    if (op.kind == OpKind::Call)
        return &m_program.ops[op.target];
    if (op.kind == OpKind::Switch && choice < op.targets.size())
        return &m_program.ops[op.targets[choice]];
    // A recursive function keeps its return address in the stack, where an overrun can reach it.
    if (op.kind == OpKind::Return && choice - 1 < m_program.ops.size() &&
        m_program.ops[choice - 1].kind == OpKind::Call)
        return &m_program.ops[choice];
    m_state.fail(FindingKind::DeviceFault, op, lane,
                 phrase("{} jumps to a place that does not exist. An overrun may have damaged its stack.",
                        m_state.nameOf(lane)));
}

const Op *Gang::jumpByValue(const Op &op)
{
    if (op.kind == OpKind::Call)
        m_state.registers[op.outputs[0]] = {m_program.indexOf(op) + 1};
    m_state.announceAfter(op);
    if (op.inputs.empty() || isUniform(op.inputs[0]))
        return jump(op, destinationOf(op, m_state.active().first));

    // Parking may write rows, so every lane's way is read first.
    std::vector<std::pair<const Op *, Lanes>> ways;
    m_state.active().mask.forEach([&](unsigned lane) {
        const Op *to = destinationOf(op, lane);
        const auto way = std::find_if(ways.begin(), ways.end(), [&](const auto &each) { return each.first == to; });
        (way == ways.end() ? ways.emplace_back(to, Lanes()) : *way).second.mask.set(lane);
    });
    const auto lowest =
        std::min_element(ways.begin(), ways.end(), [](const auto &a, const auto &b) { return a.first < b.first; });
    for (auto &[to, lanes] : ways) {
        m_state.simd.summarise(lanes);
        if (to != lowest->first)
            leaveAt(lanes, to);
    }
    m_state.scheduler.setActive(lowest->second);
    return jump(op, lowest->first);
}

const Op *Gang::switchThreads()
{
    m_barriers.releaseComplete();
    m_warps.releaseComplete();
    const Op *next = m_state.scheduler.resume();
    if (!next && !m_state.scheduler.groups().empty() && !m_abandoned)
        failStuck();
    return next;
}

void Gang::failStuck() const
{
    const auto &groups = m_state.scheduler.groups();
    const auto atWarpOp = std::find_if(groups.begin(), groups.end(),
                                       [](const auto &group) { return group->state == Scheduler::State::AtWarpOp; });
    const Scheduler::Group &stuck = atWarpOp == groups.end() ? *groups.front() : **atWarpOp;
    Finding finding = m_state.findingAt(
        FindingKind::Deadlock, *stuck.op, stuck.lanes.first,
        atWarpOp == groups.end()
            ? phrase("{} waits at a barrier that the other threads will never reach.",
                     m_state.nameOf(stuck.lanes.first))
            : phrase("{} waits for the lanes that its mask names, but some of them are waiting somewhere else.",
                     m_state.nameOf(stuck.lanes.first)));
    finding.count = stuck.lanes.mask.count();
    for (const auto &other : groups)
        if (other.get() != &stuck)
            finding.otherLine = sourceLineOf(m_program, *other->op).line;
    throw Fault{std::move(finding)};
}

} // namespace wg::cpu
