#include "core/cpu/exec/Scheduler.h"

#include "core/cpu/program/Program.h"

#include <algorithm>

namespace wg::cpu {

Scheduler::Scheduler(const Simd &simd, const Program &program, Registers &registers)
    : m_simd(simd), m_program(program), m_registers(registers), m_firstPersistent(program.firstPersistent)
{}

void Scheduler::start(const Lanes &threads)
{
    while (!m_groups.empty())
        remove(*m_groups.back());
    updateHorizon();
    m_active = threads;
    m_living = threads.mask;
}

void Scheduler::restore(const Lanes &active, const LaneMask &living, std::vector<Group> groups)
{
    for (Group &group : groups)
        m_groups.push_back(std::make_unique<Group>(std::move(group)));
    updateHorizon();
    m_active = active;
    m_living = living;
}

template <class Visit>
void Scheduler::forEachLive(const Op *op, Visit &&visit) const
{
    const LiveSlots &live = m_program.live[m_program.indexOf(*op)];
    for (const Slot slot : live.own)
        visit(slot);
    for (const Slot slot : live.inCallers)
        visit(slot);
}

/// A value on which both sides agree stays a scalar. Any other goes into its row, which their lanes share.
void Scheduler::merge(Value *values, Lanes &lanes, const Value *otherValues, const Lanes &otherLanes, const Op *op)
{
    forEachLive(op, [&](Slot slot) {
        if (values[slot] == otherValues[slot])
            return;
        m_registers.write(m_registers.row(slot), slot, values[slot], lanes.exactly());
        m_registers.write(m_registers.row(slot), slot, otherValues[slot], otherLanes.exactly());
        values[slot] = Value::inRow();
    });
    m_simd.join(lanes, otherLanes);
}

Scheduler::Group *Scheduler::find(const Op *op, State state) const
{
    for (const auto &group : m_groups)
        if (group->op == op && group->state == state)
            return group.get();
    return nullptr;
}

void Scheduler::remove(Group &group)
{
    const auto place =
        std::find_if(m_groups.begin(), m_groups.end(), [&](const auto &each) { return each.get() == &group; });
    m_unusedGroups.push_back(std::move(*place));
    m_groups.erase(place);
    updateHorizon();
}

void Scheduler::updateHorizon()
{
    m_horizon = m_program.ops.data() + m_program.ops.size();
    for (const auto &group : m_groups)
        if (group->state == State::Ready)
            m_horizon = std::min(m_horizon, group->op);
}

const Op *Scheduler::meet(const Op *op)
{
    if (op != m_horizon) {
        park(m_active, op, State::Ready);
        return resume();
    }
    Group &group = *find(op, State::Ready);
    merge(&m_registers[0], m_active, group.values.data(), group.lanes, op);
    remove(group);
    return op;
}

void Scheduler::park(const Lanes &lanes, const Op *op, State state)
{
    if (Group *there = find(op, state)) {
        merge(there->values.data(), there->lanes, &m_registers[0], lanes, op);
        return;
    }
    if (m_unusedGroups.empty())
        m_unusedGroups.push_back(std::make_unique<Group>(Group{.values = std::vector<Value>(m_program.widths.size())}));
    Group &group = *m_groups.emplace_back(std::move(m_unusedGroups.back()));
    m_unusedGroups.pop_back();
    group.lanes = lanes;
    group.op = op;
    group.state = state;
    forEachLive(op, [&](Slot slot) { group.values[slot] = m_registers[slot]; });
    if (state == State::Ready)
        m_horizon = std::min(m_horizon, op);
}

void Scheduler::take(Group &group, const LaneMask &lanes)
{
    forEachLive(group.op, [&](Slot slot) { m_registers[slot] = group.values[slot]; });
    if (lanes == group.lanes.mask) {
        m_active = group.lanes;
        remove(group);
        return;
    }
    m_active.mask = lanes;
    m_simd.summarise(m_active);
    group.lanes.mask -= lanes;
    m_simd.summarise(group.lanes);
}

const Op *Scheduler::resume()
{
    if (!find(m_horizon, State::Ready)) {
        for (const auto &group : m_groups)
            if (group->state == State::Yielded)
                group->state = State::Ready;
        updateHorizon();
    }
    Group *lowest = find(m_horizon, State::Ready);
    if (!lowest)
        return nullptr;
    const Op *op = lowest->op;
    take(*lowest, lowest->lanes.mask);
    return op;
}

} // namespace wg::cpu
