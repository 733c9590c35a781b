#include "core/replay/engine/trace/Recorder.h"

#include "core/replay/engine/Witness.h"

namespace wg::replay {

Recorder::Recorder(const Code &code, unsigned thread, Follower follower, Tape &tape, const Task &task)
    : follower(std::move(follower)), m_code(code), m_thread(thread), m_tape(tape), m_task(task),
      m_index(task.firstStretch), m_lastBits(code.rowScalars.size())
{}

void Recorder::blockStarted(cpu::BlockView &view)
{
    m_view = &view;
    follower.attach(view);
}

void Recorder::before(const cpu::Op &op, const cpu::LaneMask &lanes)
{
    const uint32_t own = lanes.warp(m_thread / cpu::warpLanes);
    if (own == 0)
        return;
    const std::optional<Step> step = follower.stepAt(m_code.program.indexOf(op), own);
    if (step)
        prepareStep(op);
    follower.before(op, own, step.has_value());
    if (step)
        addStep(*step);
    if (op.kind == cpu::OpKind::Barrier && m_reel && lanes.test(m_thread))
        m_reel->steps.back().hasBarrier = true;
    else if (op.kind == cpu::OpKind::Exit && lanes.test(m_thread))
        throw SeenEnough();
}

// Where a new stretch ends depends on the clock. That changes how long a move takes, and nothing that it shows.
void Recorder::prepareStep(const cpu::Op &op)
{
    if (m_reel) {
        const Stretch &stretch = m_tape.stretches[m_index];
        if (m_isNew ? Clock::now() - m_began < m_tape.limits.stretchTime
                    : stretch.first + m_reel->steps.size() < stretch.end)
            return;
        finish();
        hasPaused = stretch.end >= m_task.untilStep && !(m_task.finder && m_task.finder->awaitsMore());
        if (hasPaused)
            throw SeenEnough();
        ++m_index;
    }
    m_reel = std::make_unique<Reel>();
    m_isNew = m_index == m_tape.stretches.size();
    if (!m_isNew)
        return;
    const uint64_t first = m_tape.stepCount();
    m_tape.stretches.push_back({.first = first, .end = first, .ranges = std::vector<ValueRange>(m_lastBits.size())});
    if (m_tape.wantsCheckpointAt(m_index))
        m_tape.keep({m_view->save(op), follower});
    m_began = Clock::now();
}

void Recorder::addStep(const Step &step)
{
    m_reel->append(step, follower.mirror.state);
    if (!m_isNew)
        return;
    Stretch &stretch = m_tape.stretches.back();
    if (m_task.finder)
        m_task.finder->arrive(stretch.end, m_code.placeOf(step.op).line);
    ++stretch.end;
    noteValues(step, stretch);
}

void Recorder::noteValues(const Step &step, Stretch &stretch)
{
    const uint32_t function = m_code.notes[step.op].function;
    const Routine &routine = m_code.routines[function];
    const Activation &activation = *follower.mirror.plan.activations[step.depth][function];
    for (uint32_t row = 0, at = routine.firstRow; row < routine.rows; ++row, ++at) {
        const auto bits = activation.bitsOf(follower.mirror.state.bytes(), row, m_thread % cpu::warpLanes);
        ValueRange &range = stretch.ranges[at];
        if (!bits || !m_code.rowScalars[at] ||
            (std::exchange(m_lastBits[at], *bits) == *bits && range.low <= range.high))
            continue;
        // A NaN changes neither end, which is right: no bound holds for it.
        const double value =
            buffer::toDouble(buffer::load(*m_code.rowScalars[at], reinterpret_cast<const std::byte *>(&*bits)));
        range = {std::min(range.low, value), std::max(range.high, value)};
    }
}

void Recorder::summarise(Stretch &stretch) const
{
    constexpr int slowFactor = 8;
    stretch.isSlow = Clock::now() - m_began > slowFactor * m_tape.limits.stretchTime;
    for (const Step &step : m_reel->steps) {
        stretch.lowestLevel = std::min<unsigned>(stretch.lowestLevel, step.level);
        stretch.hasBarrier |= step.hasBarrier;
        ++stretch.visits[m_code.placeOf(step.op)];
    }
}

void Recorder::finish()
{
    if (!m_reel)
        return;
    if (m_isNew)
        summarise(m_tape.stretches.back());
    const bool hasMoment = m_task.finder && m_task.finder->isCertain();
    m_tape.keep(m_index, std::move(m_reel),
                m_task.focus.value_or(hasMoment ? m_tape.indexOf(m_task.finder->step()) : m_index));
}

void Recorder::after(const cpu::Op &op, const cpu::LaneMask &lanes)
{
    if (const uint32_t own = lanes.warp(m_thread / cpu::warpLanes); own != 0)
        follower.after(op, own);
}

void Recorder::barrierReleased(std::span<const cpu::Waiters> /*waiters*/)
{
    if (m_task.finder)
        m_task.finder->passBarrier();
}

void Recorder::access(const cpu::Access &access)
{
    follower.mirror.access(access);
    if (m_task.finder)
        m_task.finder->access(access);
    if (access.op.kind != cpu::OpKind::Load && access.region.space == ptx::Space::Global && m_tape.hasCheckpoints())
        m_tape.pages.noteStore(access);
    if (!m_reel || !access.lanes.test(m_thread) || !m_code.take.arrayOf(access.region))
        return;
    Reach reach{.regionAddress = access.region.address,
                .offset = access.offsetOf(m_thread),
                .bytes = uint8_t(std::min<size_t>(access.bytes, sizeof reach.value)),
                .isWrite = access.op.kind != cpu::OpKind::Load};
    if (reach.isWrite) {
        Stores stores(*m_view, access);
        access.lanes.forEach([&](unsigned lane) {
            if (lane <= m_thread && access.offsetOf(lane) == reach.offset)
                reach.value = stores.next(lane);
        });
    } else {
        m_view->peek(reach.regionAddress + reach.offset, m_thread, std::span(reach.value).first(reach.bytes));
    }
    m_reel->append(reach);
}

void Recorder::badAccess(const cpu::BadAccess &access)
{
    if (m_task.finder)
        m_task.finder->badAccess(access);
    if (m_reel && access.lane == m_thread)
        m_reel->append({.regionAddress = access.region ? access.region->address : 0,
                        .offset = access.offset,
                        .isWrite = access.op.kind != cpu::OpKind::Load,
                        .flaw = access.reason});
}

} // namespace wg::replay
