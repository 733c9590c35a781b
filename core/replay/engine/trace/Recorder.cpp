#include "core/replay/engine/trace/Recorder.h"

#include "core/replay/engine/Witness.h"

namespace wg::replay {

Recorder::Recorder(const Code &code, const Moment &moment, std::optional<uint64_t> focus, size_t budget)
    : tape(budget),
      mirror(code, unsigned(code.take.launch().block.indexOf(moment.thread.id.thread)) / cpu::warpLanes, true),
      finder(code, moment), m_code(code), m_thread(unsigned(code.take.launch().block.indexOf(moment.thread.id.thread))),
      m_warp(m_thread / cpu::warpLanes), m_lane(m_thread % cpu::warpLanes), m_hasFocus(focus)
{
    status.start = mirror.state.allocate(status.lineOf(cpu::warpLanes));
    if (focus)
        tape.setFocus(*focus);
}

void Recorder::blockStarted(cpu::BlockView &view)
{
    m_view = &view;
    mirror.start(view);
}

void Recorder::noteLanes(uint32_t op, uint32_t lanes)
{
    if (lanes != m_active) {
        if (m_activeLine != 0)
            forEachLane(m_active, [&](unsigned lane) { mirror.state.set(status.lineOf(lane), m_activeLine); });
        m_active = lanes;
        m_activeLine = 0;
    }
    if (m_code.notes[op].isStatement)
        m_activeLine = m_code.placeOf(op).line;
}

void Recorder::before(const cpu::Op &op, const cpu::LaneMask &lanes)
{
    const uint32_t own = lanes.warp(m_warp);
    if (own == 0)
        return;
    const uint32_t index = m_code.program.indexOf(op);
    mirror.before(op, own);
    noteLanes(index, own);
    if (own >> m_lane & 1)
        follow(op, index);
    if (op.kind == cpu::OpKind::Barrier)
        m_waiting |= own;
}

void Recorder::follow(const cpu::Op &op, uint32_t index)
{
    const OpNote &note = m_code.notes[index];
    const auto depth = uint16_t(mirror.depthOf(m_lane));
    const auto level = uint16_t(m_levels[depth] + note.inlined);
    if (note.isStatement) {
        const bool hasReturned = size_t{level} + 1 < m_places.size();
        m_places.resize(level + 1);
        const bool arrives = std::exchange(m_places[level], m_code.placeOf(index)) != m_code.placeOf(index);
        if (arrives || hasReturned)
            beginStep({.op = index, .depth = depth, .level = level, .isReturn = !arrives});
    }
    if (note.repeatsLine && level < m_places.size())
        m_places[level] = {};
    if (op.kind == cpu::OpKind::Call) {
        m_levels.resize(depth + 1);
        m_levels.push_back(level + 1);
        m_places.resize(std::min<size_t>(m_places.size(), level + 1));
    } else if (op.kind == cpu::OpKind::Barrier && !tape.steps.empty()) {
        tape.steps.back().hasBarrier = true;
    } else if (op.kind == cpu::OpKind::Exit) {
        hasEnded = true;
        throw SeenEnough();
    }
}

void Recorder::beginStep(const Step &step)
{
    if (tape.steps.size() == maxSteps)
        throw SeenEnough();
    finder.arrive(tape.steps.size(), m_code.placeOf(step.op).line);
    if (!m_hasFocus && finder.isCertain()) {
        m_hasFocus = true;
        tape.setFocus(finder.step());
    }
    mirror.copyShared();
    mirror.state.set(status.active(), m_active);
    mirror.state.set(status.living(), m_view->living().warp(m_warp));
    mirror.state.set(status.waiting(), m_waiting);
    tape.append(step, mirror.state);
}

void Recorder::after(const cpu::Op &op, const cpu::LaneMask &lanes)
{
    const uint32_t own = lanes.warp(m_warp);
    if (own == 0)
        return;
    mirror.after(op, own);
    if (op.kind == cpu::OpKind::Barrier)
        m_waiting &= ~own;
}

void Recorder::access(const cpu::Access &access)
{
    mirror.access(access);
    finder.access(access);
    if (!access.lanes.test(m_thread) || !m_code.take.arrayOf(access.region))
        return;
    Reach reach{.regionAddress = access.region.address,
                .offset = offsetOf(access, m_thread),
                .bytes = uint8_t(std::min<size_t>(access.bytes, sizeof reach.value)),
                .isWrite = access.op.kind != cpu::OpKind::Load};
    if (reach.isWrite) {
        Stores stores(*m_view, access);
        access.lanes.forEach([&](unsigned lane) {
            if (lane <= m_thread && offsetOf(access, lane) == reach.offset)
                reach.value = stores.next(lane);
        });
    } else {
        m_view->peek(reach.regionAddress + reach.offset, m_thread, std::span(reach.value).first(reach.bytes));
    }
    tape.append(reach);
}

void Recorder::badAccess(const cpu::BadAccess &access)
{
    finder.badAccess(access);
    if (access.lane == m_thread)
        tape.append({.regionAddress = access.region ? access.region->address : 0,
                     .offset = access.offset,
                     .isWrite = access.op.kind != cpu::OpKind::Load,
                     .flaw = access.reason});
}

} // namespace wg::replay
