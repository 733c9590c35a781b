#include "core/replay/engine/trace/Follower.h"

namespace wg::replay {

Follower::Follower(const Code &code, unsigned thread)
    : mirror(code, thread / cpu::warpLanes, true), m_code(code), m_warp(thread / cpu::warpLanes),
      m_lane(thread % cpu::warpLanes)
{
    status.start = mirror.state.allocate(status.lineOf(cpu::warpLanes));
}

void Follower::attach(const cpu::BlockView &view)
{
    m_view = &view;
    mirror.attach(view);
}

std::optional<Step> Follower::stepAt(uint32_t op, uint32_t lanes) const
{
    const OpNote &note = m_code.notes[op];
    if (!note.isStatement || (lanes >> m_lane & 1) == 0)
        return std::nullopt;
    const auto depth = uint16_t(mirror.depthOf(m_lane));
    const auto level = uint16_t(m_levels[depth] + note.inlined);
    const bool arrives = level >= m_places.size() || m_places[level] != m_code.placeOf(op);
    if (!arrives && size_t{level} + 1 == m_places.size())
        return std::nullopt;
    return Step{.op = op, .depth = depth, .level = level, .isReturn = !arrives};
}

void Follower::before(const cpu::Op &op, uint32_t lanes, bool beginsStep)
{
    const uint32_t index = m_code.program.indexOf(op);
    mirror.before(op, lanes);
    noteLanes(index, lanes);
    if (lanes >> m_lane & 1)
        notePlace(op, index);
    if (beginsStep) {
        mirror.copyShared();
        mirror.state.set(status.active(), m_active);
        mirror.state.set(status.living(), m_view->living().warp(m_warp) & ~m_leaving);
        mirror.state.set(status.waiting(), m_waiting);
    }
    if (op.kind == cpu::OpKind::Barrier)
        m_waiting |= lanes;
    else if (op.jumps())
        noteLeaving(op, lanes);
}

void Follower::after(const cpu::Op &op, uint32_t lanes)
{
    mirror.after(op, lanes);
    if (op.kind == cpu::OpKind::Barrier)
        m_waiting &= ~lanes;
}

void Follower::noteLanes(uint32_t op, uint32_t lanes)
{
    if (lanes != m_active) {
        if (m_activeLine != 0)
            cpu::forEachBit(m_active, [&](unsigned lane) { mirror.state.set(status.lineOf(lane), m_activeLine); });
        m_active = lanes;
        m_activeLine = 0;
    }
    if (m_code.notes[op].isStatement)
        m_activeLine = m_code.placeOf(op).line;
}

void Follower::notePlace(const cpu::Op &op, uint32_t index)
{
    const OpNote &note = m_code.notes[index];
    const unsigned depth = mirror.depthOf(m_lane);
    const auto level = uint16_t(m_levels[depth] + note.inlined);
    if (note.isStatement) {
        m_places.resize(level + 1);
        m_places[level] = m_code.placeOf(index);
    }
    if (note.repeatsLine && level < m_places.size())
        m_places[level] = {};
    if (op.kind == cpu::OpKind::Call) {
        m_levels.resize(depth + 1);
        m_levels.push_back(level + 1);
        m_places.resize(std::min<size_t>(m_places.size(), level + 1));
    }
}

void Follower::noteLeaving(const cpu::Op &op, uint32_t lanes)
{
    const bool leavesIfTaken = m_code.notes[op.target].leadsOut;
    const bool leavesOtherwise =
        op.kind == cpu::OpKind::Branch && m_code.notes[m_code.program.indexOf(op) + 1].leadsOut;
    if (!leavesIfTaken && !leavesOtherwise)
        return;
    const uint32_t taken =
        op.kind == cpu::OpKind::Jump ? ~0U : m_view->predicate(op.inputs[0]).warp(m_warp) ^ (op.negated ? ~0U : 0);
    m_leaving |= lanes & ((leavesIfTaken ? taken : 0) | (leavesOtherwise ? ~taken : 0));
}

} // namespace wg::replay
