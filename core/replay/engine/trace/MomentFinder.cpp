#include "core/replay/engine/trace/MomentFinder.h"

#include "core/replay/engine/Witness.h"

namespace wg::replay {

using Event = Moment::Event;

MomentFinder::MomentFinder(const Code &code, const Moment &moment)
    : m_code(code), m_moment(moment), m_lane(unsigned(code.take.launch().block.indexOf(moment.thread.id.thread))),
      m_fit(moment.event == Event::Start ? Fit::Exact : Fit::None)
{
    if (moment.rival && moment.rival->block == moment.thread.id.block)
        m_rivalLane = unsigned(code.take.launch().block.indexOf(moment.rival->thread)) % cpu::maxLanes;
}

void MomentFinder::offer(Fit fit, uint64_t step)
{
    if (fit > m_fit) {
        m_fit = fit;
        m_best = step;
    }
}

bool MomentFinder::awaitsMore() const
{
    if (m_moment.event == Event::Read || m_moment.event == Event::Write)
        return !isCertain();
    return m_moment.event != Event::Arrival && m_moment.line != 0 &&
           (m_fit == Fit::None || (m_fit == Fit::Line && m_moment.cell && m_moment.event == Event::Finding));
}

void MomentFinder::arrive(uint64_t step, int line)
{
    m_step = step;
    m_line = line;
    if (m_moment.event == Event::End && (line == m_moment.line || m_fit == Fit::None))
        m_best = step;
    if (m_moment.event == Event::Arrival && line == m_moment.line && m_occurrences++ == m_moment.occurrence)
        offer(Fit::Exact, step);
    if (line == m_moment.line)
        offer(m_hasTouchedCell ? Fit::LineAfterCell : Fit::Line, step);
}

bool MomentFinder::touches(const cpu::Access &access, unsigned lane) const
{
    const Array *array = access.lanes.test(lane) ? m_code.take.arrayOf(access.region) : nullptr;
    const Cell &cell = *m_moment.cell;
    // A finding has the names of its own launch.
    if (!array ||
        (m_moment.event == Event::Finding ? array->name != cell.array
                                          : array->finalName != cell.array || array->isShared != cell.isShared))
        return false;
    const auto [first, last] = elementsOf(*array, access.offsetOf(lane), access.bytes);
    return cell.element >= first && cell.element <= last;
}

void MomentFinder::access(const cpu::Access &access)
{
    if (isCertain() || !m_moment.cell || m_moment.event == Event::End)
        return;
    if (m_moment.event != Event::Finding) {
        const cpu::OpKind other = m_moment.event == Event::Read ? cpu::OpKind::Store : cpu::OpKind::Load;
        if (access.op.kind != other && touches(access, m_lane) && m_occurrences++ == m_moment.occurrence)
            offer(Fit::Exact, m_step);
        return;
    }
    if (touches(access, m_lane)) {
        m_hasTouchedCell = true;
        if (m_line == m_moment.line) {
            offer(m_rivalLane ? Fit::Cell : Fit::Exact, m_step);
            m_ownAccess = m_ownAccess.value_or(m_step);
        }
    }
    const check::Place place = m_code.kernel.factsOf(access.op).place;
    m_hasRivalAccess |= m_rivalLane && (!place || place.line == m_moment.rivalLine) && touches(access, *m_rivalLane);
    if (m_ownAccess && m_hasRivalAccess)
        offer(Fit::Exact, *m_ownAccess);
}

void MomentFinder::badAccess(const cpu::BadAccess &access)
{
    if (m_moment.event != Event::Finding || access.lane != m_lane || m_line != m_moment.line)
        return;
    const Array *array = access.region ? m_code.take.arrayOf(*access.region) : nullptr;
    const bool isCell = array && m_moment.cell && array->cellAt(access.offset).element == m_moment.cell->element;
    offer(isCell ? Fit::Exact : Fit::BadAccess, m_step);
}

void MomentFinder::passBarrier()
{
    m_ownAccess.reset();
    m_hasRivalAccess = false;
}

} // namespace wg::replay
