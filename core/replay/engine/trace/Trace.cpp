#include "core/replay/engine/trace/Trace.h"

#include "core/base/Phrase.h"
#include "core/replay/engine/Witness.h"
#include "core/replay/engine/trace/Condition.h"
#include "core/replay/engine/trace/Display.h"

namespace wg::replay {
namespace {

constexpr size_t maxFrames = 64;

size_t sizeOf(const std::vector<Variable> &variables)
{
    size_t size = variables.size();
    for (const Variable &variable : variables)
        size += sizeOf(variable.parts);
    return size;
}

} // namespace

Trace::Trace(Scenario &scenario, const Moment &moment, const TapeLimits &limits)
    : m_thread(moment.thread), m_life(scenario, moment, limits), m_code(m_life.code()),
      m_lane(unsigned(m_code.take.launch().block.indexOf(m_thread.id.thread)) % cpu::warpLanes)
{}

Call Trace::callAt(const Scene &scene, uint64_t step)
{
    const Step at = m_life.stepAt(step);
    return scene.callsOf(m_lane, at.op, at.depth, 1).front();
}

Stop Trace::open()
{
    return stopAt(m_life.stepOfMoment());
}

Stop Trace::openAt(const std::vector<Breakpoint> &breakpoints)
{
    for (uint64_t from = 0;; m_life.extend()) {
        const std::optional<uint64_t> hit = findBreak({from, stepCount()}, breakpoints);
        if (hit || breakpoints.empty() || !m_life.goesOn())
            return stopAt(hit.value_or(0));
        from = stepCount();
    }
}

// States come quickest in rising order, so even a search backwards goes forwards within a stretch.
std::optional<uint64_t> Trace::find(Span span, const std::function<bool(const Stretch &)> &mayFit,
                                    const std::function<bool(uint64_t)> &fits)
{
    const Tape &tape = m_life.tape();
    std::optional<uint64_t> found;
    while (!found && span.begin < span.end) {
        const Stretch &stretch = tape.stretches[tape.indexOf(span.wantsLast ? span.end - 1 : span.begin)];
        const uint64_t first = std::max(span.begin, stretch.first);
        const uint64_t end = mayFit(stretch) ? std::min(span.end, stretch.end) : first;
        for (uint64_t at = first; at < end && (span.wantsLast || !found); ++at)
            found = fits(at) ? at : found;
        if (span.wantsLast)
            span.end = stretch.first;
        else
            span.begin = stretch.end;
    }
    return found;
}

std::optional<uint64_t> Trace::findBreak(const Span &span, const std::vector<Breakpoint> &breakpoints)
{
    std::deque<Condition> conditions;
    std::vector<std::vector<Condition::Bound>> bounds;
    for (const Breakpoint &breakpoint : breakpoints) {
        const Condition &added = conditions.emplace_back(m_code, breakpoint);
        if (added.admitsBlock(m_thread.id.block) && added.admitsThread(m_thread.id.thread))
            bounds.push_back(added.boundsFor(m_thread.id));
        else
            conditions.pop_back();
    }
    std::vector<const Condition *> candidates;
    const auto mayFit = [&](const Stretch &stretch) {
        candidates.clear();
        for (size_t index = 0; index < conditions.size(); ++index)
            if (stretch.visits.contains(conditions[index].place()) &&
                std::ranges::all_of(bounds[index], [&](const auto &bound) { return bound.mayHoldIn(stretch); }))
                candidates.push_back(&conditions[index]);
        return !candidates.empty();
    };
    return find(span, mayFit, [&](uint64_t at) {
        const Step step = m_life.stepAt(at);
        return !step.isReturn && std::ranges::any_of(candidates, [&](const Condition *condition) {
            const auto holds = [&](const Scene &scene) {
                return condition->holds(scene, callAt(scene, at), m_thread.id, m_lane);
            };
            return condition->place() == m_code.placeOf(step.op) &&
                   (condition->isAlways() || holds(m_life.sceneAt(at)));
        });
    });
}

std::optional<uint64_t> Trace::destinationOf(const MoveQuery &query, uint64_t from)
{
    if (query.motion == Motion::Continue)
        return std::nullopt;
    const unsigned level = m_life.stepAt(from).level;
    const auto mayFit = [&](const Stretch &stretch) {
        return query.motion == Motion::Into ||
               (query.motion == Motion::ToBarrier ? stretch.hasBarrier
                                                  : stretch.lowestLevel < level + (query.motion == Motion::Over));
    };
    return find(query.isBackward ? Span{0, from, true} : Span{from + 1, stepCount()}, mayFit, [&](uint64_t at) {
        const Step step = m_life.stepAt(at);
        return query.motion == Motion::Into ||
               (query.motion == Motion::ToBarrier ? step.hasBarrier : step.level < level) ||
               (query.motion == Motion::Over && step.level == level && !step.isReturn);
    });
}

Stop Trace::move(const MoveQuery &query)
{
    // The trace that gave this step may have been followed further than this one.
    while (query.from >= stepCount() && m_life.goesOn())
        m_life.extend();
    const uint64_t from = std::min(query.from, stepCount() - 1);
    if (query.motion == Motion::Stay)
        return stopAt(from);
    for (bool mayExtend = !query.isBackward;; m_life.extend()) {
        const std::optional<uint64_t> destination = destinationOf(query, from);
        const uint64_t to = destination.value_or(query.isBackward ? 0 : stepCount() - 1);
        const std::optional<uint64_t> hit =
            query.motion == Motion::Into
                ? std::nullopt
                : findBreak(query.isBackward ? Span{to, from, true} : Span{from + 1, to + 1}, query.breakpoints);
        if (hit || destination)
            return stopAt(hit.value_or(to));
        if (!std::exchange(mayExtend, false) || !m_life.goesOn())
            return stopAt(to, query.isBackward ? phrase("This is the start of the thread.")
                                               : phrase("This is the end of the thread."));
    }
}

Stop Trace::stopAt(uint64_t step, std::string note)
{
    const uint64_t last = stepCount() - 1;
    if (step == last && m_life.goesOn())
        note = phrase("The thread is still running after {} steps. Continue to follow it further.", stepCount());
    else if (step == last && !m_life.fault().empty())
        note = m_life.fault();
    const Step at = m_life.stepAt(step);
    const Scene scene = m_life.sceneAt(step);
    const std::vector<Call> calls = scene.callsOf(m_lane, at.op, at.depth, maxFrames);
    Stop stop{.thread = m_thread,
              .launch = m_code.take.shape(),
              .step = step,
              .stepCount = last + 1,
              .note = std::move(note)};
    for (const Call &call : calls)
        stop.frames.push_back(frameOf(scene, call, m_lane, true));
    addTouches(stop);
    addWarp(stop, scene, calls.front());
    addShared(stop);
    return stop;
}

// A line with a call goes on when that returns, in a step that stepping over passes by.
void Trace::addTouches(Stop &stop)
{
    constexpr uint64_t maxStepsAhead = 10'000;
    const unsigned level = m_life.stepAt(stop.step).level;
    const uint64_t end = std::min(stop.step + maxStepsAhead, stepCount());
    for (std::optional at = stop.step; at;) {
        for (const Reach &reach : m_life.reachesOf(*at)) {
            stop.touches.push_back(touchOf(reach));
            stop.touches.back().isWrite = reach.isWrite;
            stop.touches.back().place = stop.frames.front().place;
        }
        at = find(
            {*at + 1, end}, [&](const Stretch &stretch) { return stretch.lowestLevel <= level; },
            [&](uint64_t each) { return m_life.stepAt(each).level <= level; });
        if (at && !(m_life.stepAt(*at).isReturn && m_life.stepAt(*at).level == level))
            at.reset();
    }
}

Touch Trace::touchOf(const Reach &reach) const
{
    const cpu::Region *region = m_code.regionAt(reach.regionAddress);
    if (const Array *array = region ? m_code.take.arrayOf(*region) : nullptr)
        return describeTouch(*array, reach.offset, std::span(reach.value).first(reach.bytes), reach.flaw);
    const Array nameless{.name = region && !region->name.empty() ? region->name : phrase("memory"),
                         .layout = {{.bytes = region ? region->elementBytes : 1}, {0}}};
    return describeTouch(nameless, reach.offset, {}, reach.flaw);
}

void Trace::addWarp(Stop &stop, const Scene &scene, const Call &call)
{
    // What is at a fixed address, such as an argument or a shared array, is the same in every lane.
    std::vector<uint32_t> columns = scene.variablesOf(call, m_lane);
    std::erase_if(columns, [&](uint32_t index) {
        const Home::Kind kind = call.routine->homes[index].kind;
        return kind == Home::Kind::Memory || kind == Home::Kind::Nowhere;
    });
    std::ranges::reverse(columns);
    const auto membersIn = [&](uint32_t index, unsigned lane) {
        return membersOf(scene, call.routine->described->variables[index].name, scene.objectOf(call, index, lane));
    };
    for (const uint32_t index : columns)
        for (auto &[name, text] : membersIn(index, m_lane))
            stop.warpColumns.push_back(std::move(name));

    const std::span<const std::byte> state = m_life.stateAt(stop.step);
    const LaneStatus &status = m_life.status();
    const uint64_t first = stop.launch.block.indexOf(m_thread.id.thread) - m_lane;
    for (unsigned lane = 0; lane < cpu::warpLanes && first + lane < stop.launch.block.volume(); ++lane) {
        using enum WarpLane::State;
        const auto isAmong = [&](uint32_t mask) { return (valueAt<uint32_t>(state, mask) >> lane & 1) != 0; };
        WarpLane &row = stop.warp.emplace_back(WarpLane{stop.launch.block.at(first + lane)});
        row.state = isAmong(status.active())    ? Active
                    : !isAmong(status.living()) ? Exited
                    : isAmong(status.waiting()) ? Waiting
                                                : Inactive;
        row.line = row.state == Active ? call.place.line : valueAt<int>(state, status.lineOf(lane));
        for (size_t at = 0; at < columns.size() && scene.isInside(call, lane); ++at)
            for (auto &[name, text] : membersIn(columns[at], lane))
                row.values.push_back(std::move(text));
        row.values.resize(stop.warpColumns.size());
    }
}

void Trace::addShared(Stop &stop)
{
    const std::span<const std::byte> state = m_life.stateAt(stop.step);
    const StatePlan &plan = m_life.plan();
    stop.shared = describeShared(m_code.take, m_code.program, [&](const cpu::Region &region, size_t at) {
        const size_t place = region.offset + at;
        return valueAt<bool>(state, plan.sharedFlags + place) ? std::optional(state[plan.shared + place])
                                                              : std::nullopt;
    });
}

Moment Trace::arrivalAt(uint64_t step)
{
    step = std::min(step, stepCount() - 1);
    const Tape &tape = m_life.tape();
    const int line = m_code.placeOf(m_life.stepAt(step).op).line;
    const size_t own = tape.indexOf(step);
    uint64_t earlier = 0;
    for (size_t index = 0; index < own; ++index)
        for (const auto &[place, visits] : tape.stretches[index].visits)
            earlier += place.line == line ? visits : 0;
    for (uint64_t at = tape.stretches[own].first; at < step; ++at)
        earlier += m_code.placeOf(m_life.stepAt(at).op).line == line;
    return {m_thread, Moment::Event::Arrival, line, std::nullopt, earlier};
}

Steps Trace::stepsFrom(uint64_t first)
{
    constexpr size_t pageSize = 50'000;
    // A thread that seems never to end would otherwise fill a disk.
    constexpr uint64_t listedIfEndless = 100'000;
    const uint64_t end = m_life.goesOn() ? std::min(listedIfEndless, stepCount()) : stepCount();
    Steps page{.launch = m_code.take.shape(),
               .note = m_life.goesOn() ? phrase("The thread is still running after {} steps. The first {} are listed.",
                                                m_life.tape().limits.stepsAtOnce, end)
                                       : m_life.fault()};
    uint64_t at = first;
    for (size_t size = 0; at < end && size < pageSize; ++at) {
        if (m_life.stepAt(at).isReturn)
            continue;
        const Scene scene = m_life.sceneAt(at);
        size += 1 + sizeOf(page.steps.emplace_back(frameOf(scene, callAt(scene, at), m_lane, false)).variables);
    }
    if (at < end)
        page.next = at;
    return page;
}

} // namespace wg::replay
