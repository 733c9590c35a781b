#include "core/cpu/exec/WarpUnit.h"

#include <algorithm>

namespace wg::cpu {
namespace {

constexpr size_t maxWarpOperands = 64;
constexpr uint64_t firstWarpChunks = 0b11;

bool areAlike(const Op &a, const Op &b)
{
    if (!a.warp || !b.warp)
        return a.warp == b.warp;
    return a.warp->apply == b.warp->apply && a.warp->variant == b.warp->variant && a.outputs.size() == b.outputs.size();
}

/// Both chunks of each warp that has one of them.
uint64_t wholeWarps(uint64_t chunks)
{
    constexpr uint64_t even = 0x5555555555555555;
    const uint64_t warps = (chunks | chunks >> 1) & even;
    return warps | warps << 1;
}

} // namespace

WarpUnit::Row WarpUnit::rowAt(const void *data, Slot slot) const
{
    const Width width = m_gang.registers.width(slot);
    return {data, width == Width::Bit ? warpLanes / 8 : warpLanes * (width == Width::Word ? 4 : 8)};
}

LaneMask WarpUnit::findTeams(const LaneMask &lanes, const Row &memberMasks)
{
    const LaneMask &living = m_gang.scheduler.living();
    LaneMask complete;
    m_teams.clear();
    for (unsigned warp = 0; warp < m_gang.workshop.shape.lanes() / warpLanes; ++warp) {
        const uint32_t *masks = static_cast<const uint32_t *>(memberMasks.data) + warp * memberMasks.warpBytes / 4;
        for (uint32_t left = lanes.warp(warp); left;) {
            const uint32_t members = masks[std::countr_zero(left)];
            uint32_t team = left;
            if (memberMasks.warpBytes != 0)
                forEachBit(left, [&](unsigned lane) { team &= ~(uint32_t{masks[lane] != members} << lane); });
            left &= ~team;
            if ((members & living.warp(warp) & ~team) == 0) {
                m_teams.push_back({warp, team});
                complete.addToWarp(warp, team);
            }
        }
    }
    return complete;
}

void WarpUnit::apply(const Op &op)
{
    if (!op.warp)
        return;
    std::array<const void *, maxWarpOperands> inputs;
    std::array<void *, maxWarpOperands> outputs;
    for (const auto [warp, lanes] : m_teams) {
        for (size_t at = 0; at + 1 < op.inputs.size(); ++at)
            inputs[at] = static_cast<const std::byte *>(m_inputs[at].data) + warp * m_inputs[at].warpBytes;
        for (size_t at = 0; at < op.outputs.size(); ++at)
            outputs[at] = static_cast<std::byte *>(m_outputs[at]) + warp * rowAt(nullptr, op.outputs[at]).warpBytes;
        op.warp->apply(outputs.data(), inputs.data(), lanes, op.warp->variant);
    }
}

bool WarpUnit::arrive(const Op &op)
{
    Registers &registers = m_gang.registers;
    const Lanes &active = m_gang.active();
    m_inputs.clear();
    for (const Slot slot : op.inputs) {
        const Value &value = registers[slot];
        const void *row = registers.rowOf(slot, value, value.isUniform() ? firstWarpChunks : wholeWarps(active.chunks),
                                          registers.scratch(m_inputs.size()));
        m_inputs.push_back(value.isUniform() ? Row{row, 0} : rowAt(row, slot));
    }
    if (findTeams(active.mask, m_inputs.back()) != active.mask) {
        m_gang.scheduler.park(active, &op, Scheduler::State::AtWarpOp);
        return false;
    }
    if (m_gang.observer)
        m_gang.observer->warpsMet(std::array{Waiters{active.mask, &op}});

    m_outputs.clear();
    for (const Slot slot : op.outputs) {
        const bool isAlsoRead = std::find(op.inputs.begin(), op.inputs.end(), slot) != op.inputs.end();
        m_outputs.push_back(isAlsoRead ? registers.scratch(op.inputs.size() + m_outputs.size()) : registers.row(slot));
    }
    apply(op);
    for (size_t at = 0; at < op.outputs.size(); ++at) {
        if (m_outputs[at] != registers.row(op.outputs[at]))
            m_gang.assign(op.outputs[at], m_outputs[at]);
        registers[op.outputs[at]] = Value::inRow();
    }
    m_gang.announceAfter(op);
    return true;
}

void WarpUnit::releaseComplete()
{
    std::vector<const Op *> kinds;
    for (const auto &group : m_gang.scheduler.groups())
        if (group->state == Scheduler::State::AtWarpOp &&
            std::none_of(kinds.begin(), kinds.end(), [&](const Op *op) { return areAlike(*op, *group->op); }))
            kinds.push_back(group->op);
    for (const Op *op : kinds)
        releaseAlike(*op);
}

void WarpUnit::releaseAlike(const Op &op)
{
    Registers &registers = m_gang.registers;
    Scheduler &scheduler = m_gang.scheduler;
    std::vector<Waiters> waiters;
    LaneMask waiting;
    for (const auto &group : scheduler.groups()) {
        if (group->state != Scheduler::State::AtWarpOp || !areAlike(op, *group->op))
            continue;
        waiters.push_back({group->lanes.mask, group->op});
        waiting |= group->lanes.mask;
        for (size_t at = 0; at < op.inputs.size(); ++at) {
            const Slot slot = group->op->inputs[at];
            registers.write(registers.scratch(at), slot, scheduler.valueIn(*group, slot), group->lanes.exactly());
        }
    }
    m_inputs.clear();
    for (const Slot slot : op.inputs)
        m_inputs.push_back(rowAt(registers.scratch(m_inputs.size()), slot));
    const LaneMask complete = findTeams(waiting, m_inputs.back());
    if (!complete.any())
        return;
    for (Waiters &each : waiters)
        each.lanes &= complete;
    std::erase_if(waiters, [](const Waiters &each) { return !each.lanes.any(); });
    if (m_gang.observer)
        m_gang.observer->warpsMet(waiters);

    m_outputs.clear();
    while (m_outputs.size() < op.outputs.size())
        m_outputs.push_back(registers.scratch(op.inputs.size() + m_outputs.size()));
    apply(op);
    for (const auto &[lanes, where] : waiters) {
        scheduler.take(*scheduler.find(where, Scheduler::State::AtWarpOp), lanes);
        for (size_t at = 0; at < m_outputs.size(); ++at)
            m_gang.assign(where->outputs[at], m_outputs[at]);
        m_gang.announceAfter(*where);
        scheduler.park(scheduler.active(), where + 1, Scheduler::State::Ready);
    }
}

void WarpUnit::activeMask(const Op &op)
{
    const LaneMask &active = m_gang.active().mask;
    auto *row = static_cast<uint32_t *>(m_gang.registers.row(op.outputs[0]));
    active.forEach([&](unsigned lane) { row[lane] = active.warp(lane / warpLanes); });
    m_gang.registers[op.outputs[0]] = Value::inRow();
}

} // namespace wg::cpu
