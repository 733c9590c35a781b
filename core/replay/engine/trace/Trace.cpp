#include "core/replay/engine/trace/Trace.h"

#include "core/replay/engine/Witness.h"
#include "core/replay/engine/trace/Condition.h"
#include "core/replay/engine/trace/Display.h"

#include <fmt/core.h>

namespace wg::replay {
namespace {

constexpr size_t maxFrames = 64;
/// After a jump, this many steps either way are at hand too, so that the next step never has to wait.
constexpr uint64_t stepsAtHand = 256;

size_t sizeOf(const std::vector<Variable> &variables)
{
    size_t size = variables.size();
    for (const Variable &variable : variables)
        size += sizeOf(variable.parts);
    return size;
}

} // namespace

Trace::Trace(Scenario &scenario, const Moment &moment, size_t budget)
    : m_scenario(scenario), m_thread(moment.thread), m_budget(budget)
{
    record(moment, std::nullopt);
    m_moment = m_recorder->finder.step();
}

Trace::~Trace() = default;

void Trace::record(const Moment &moment, std::optional<uint64_t> focus)
{
    m_recorder.reset();
    m_code.reset();
    m_stage.reset();
    m_stage = std::make_unique<Stage>(m_scenario);
    m_stage->playTo(m_thread, [&](Take &take) {
        m_lane = unsigned(take.launch().block.indexOf(m_thread.id.thread)) % cpu::warpLanes;
        m_code = std::make_unique<Code>(take);
        m_recorder = std::make_unique<Recorder>(*m_code, moment, focus, m_budget);
        take.runBlock(m_thread.id.block, *m_recorder, {}, true);
    });
    m_ending =
        m_stage->fault() ? m_stage->fault()->message
        : m_recorder->hasEnded
            ? std::string()
            : fmt::format("The thread is still running after {} steps, which is as many as are kept.", stepCount());
    if (stepCount() == 0)
        throw Error("This thread reaches none of the source's lines. " + m_ending);
}

Scene Trace::sceneAt(uint64_t step)
{
    if (!m_recorder->tape.holds(step))
        record({m_thread}, step);
    if (!m_recorder->tape.holds(step))
        throw Error("The replay did not take the same course twice. Run the lab again.");
    return {*m_code, m_recorder->mirror.plan, m_recorder->tape.seek(step)};
}

Call Trace::callAt(const Scene &scene, uint64_t step) const
{
    const Step &at = m_recorder->tape.steps[step];
    return scene.callsOf(m_lane, at.op, at.depth, 1).front();
}

Stop Trace::open()
{
    return stopAt(m_moment);
}

Stop Trace::openAt(const std::vector<Breakpoint> &breakpoints)
{
    return stopAt(findBreak(0, stepCount(), false, breakpoints).value_or(0));
}

// States come quickest in rising order, so a search backwards goes forwards through one piece after another.
std::optional<uint64_t> Trace::findBreak(uint64_t begin, uint64_t end, bool isLast,
                                         const std::vector<Breakpoint> &breakpoints)
{
    constexpr uint64_t piece = 4096;
    std::optional<uint64_t> found;
    for (uint64_t done = 0; !breakpoints.empty() && !found && begin + done < end; done += piece) {
        const uint64_t count = std::min(piece, end - begin - done);
        const uint64_t first = isLast ? end - done - count : begin + done;
        found = findBreakIn(first, first + count, isLast, breakpoints);
    }
    return found;
}

std::optional<uint64_t> Trace::findBreakIn(uint64_t begin, uint64_t end, bool isLast,
                                           const std::vector<Breakpoint> &breakpoints)
{
    std::deque<Condition> conditions;
    for (const Breakpoint &breakpoint : breakpoints)
        if (const Condition &added = conditions.emplace_back(*m_code, breakpoint);
            !added.admitsBlock(m_thread.id.block) || !added.admitsThread(m_thread.id.thread))
            conditions.pop_back();
    std::optional<uint64_t> found;
    for (uint64_t at = begin; at < end && (isLast || !found); ++at) {
        const Step step = m_recorder->tape.steps[at];
        for (const Condition &condition : conditions) {
            if (step.isReturn || condition.place() != m_code->placeOf(step.op))
                continue;
            if (!condition.isAlways() && !m_recorder->tape.holds(at)) {
                // The conditions belong to the recording that this replaces.
                sceneAt(at);
                const std::optional<uint64_t> later = findBreakIn(at, end, isLast, breakpoints);
                return later ? later : found;
            }
            const auto holds = [&](const Scene &scene) {
                return condition.holds(scene, callAt(scene, at), m_thread.id, m_lane);
            };
            if (condition.isAlways() || holds(sceneAt(at)))
                found = at;
        }
    }
    return found;
}

std::optional<uint64_t> Trace::destinationOf(const MoveQuery &query, uint64_t from) const
{
    const std::deque<Step> &steps = m_recorder->tape.steps;
    const unsigned level = steps[from].level;
    const uint64_t direction = query.isBackward ? -1 : 1;
    for (uint64_t at = from + direction; query.motion != Motion::Continue && at < steps.size(); at += direction) {
        const Step &step = steps[at];
        if (query.motion == Motion::Into ||
            (query.motion == Motion::ToBarrier ? step.hasBarrier : step.level < level) ||
            (query.motion == Motion::Over && step.level == level && !step.isReturn))
            return at;
    }
    return std::nullopt;
}

Stop Trace::move(const MoveQuery &query)
{
    const uint64_t from = std::min(query.from, stepCount() - 1);
    if (query.motion == Motion::Stay)
        return stopAt(from);
    const std::optional<uint64_t> destination = destinationOf(query, from);
    const uint64_t to = destination.value_or(query.isBackward ? 0 : stepCount() - 1);
    const std::optional<uint64_t> hit = query.motion == Motion::Into ? std::nullopt
                                        : query.isBackward           ? findBreak(to, from, true, query.breakpoints)
                                                           : findBreak(from + 1, to + 1, false, query.breakpoints);
    if (hit || destination)
        return stopAt(hit.value_or(to));
    return stopAt(to, query.isBackward ? "This is the start of the thread." : "This is the end of the thread.");
}

Stop Trace::stopAt(uint64_t step, std::string note)
{
    const uint64_t last = stepCount() - 1;
    const Tape *tape = &m_recorder->tape;
    if (!tape->holds(step - std::min(step, stepsAtHand)) || !tape->holds(std::min(last, step + stepsAtHand)))
        if (step + 1 < m_previous || step > m_previous + 1)
            record({m_thread}, step);
    m_previous = step;

    const Scene scene = sceneAt(step);
    tape = &m_recorder->tape;
    const std::vector<Call> calls = scene.callsOf(m_lane, tape->steps[step].op, tape->steps[step].depth, maxFrames);
    Stop stop{.thread = m_thread,
              .launch = m_code->take.shape(),
              .step = step,
              .stepCount = last + 1,
              .note = step == last && !m_ending.empty() ? m_ending : std::move(note)};
    for (const Call &call : calls)
        stop.frames.push_back(frameOf(scene, call, m_lane, true));
    for (const Reach &reach : tape->reachesOf(step)) {
        stop.touches.push_back(touchOf(reach));
        stop.touches.back().isWrite = reach.isWrite;
        stop.touches.back().place = stop.frames.front().place;
    }
    addWarp(stop, scene, calls.front());
    addShared(stop);
    return stop;
}

Touch Trace::touchOf(const Reach &reach) const
{
    const cpu::Region *region = m_code->regionAt(reach.regionAddress);
    if (const Array *array = region ? m_code->take.arrayOf(*region) : nullptr)
        return describeTouch(*array, reach.offset, std::span(reach.value).first(reach.bytes), reach.flaw);
    const Array nameless{.name = region && !region->name.empty() ? region->name : "memory",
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
    for (const uint32_t index : columns)
        stop.warpColumns.push_back(call.routine->described->variables[index].name);

    const std::span<const std::byte> state = m_recorder->tape.seek(stop.step);
    const LaneStatus &status = m_recorder->status;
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
        for (const uint32_t index : columns)
            row.values.push_back(scene.isInside(call, lane) ? textOf(scene, scene.objectOf(call, index, lane)) : "");
    }
}

void Trace::addShared(Stop &stop)
{
    const std::span<const std::byte> state = m_recorder->tape.seek(stop.step);
    const StatePlan &plan = m_recorder->mirror.plan;
    for (const cpu::Region &region : m_code->sharedRegions) {
        const Array &array = *m_code->take.arrayOf(region);
        if (array.layout.bytes() == 0 || array.name.empty())
            continue;
        std::string bytes(array.layout.bytes(), char(buffer::poison));
        for (size_t at = 0; at < bytes.size(); ++at)
            if (valueAt<bool>(state, plan.sharedFlags + region.offset + at))
                bytes[at] = char(state[plan.shared + region.offset + at]);
        stop.shared.push_back({array.finalName, array.layout, std::move(bytes)});
    }
}

Moment Trace::arrivalAt(uint64_t step) const
{
    const std::deque<Step> &steps = m_recorder->tape.steps;
    const auto at = steps.begin() + ptrdiff_t(std::min(step, stepCount() - 1));
    const int line = m_code->placeOf(at->op).line;
    const auto isThere = [&](const Step &each) { return m_code->placeOf(each.op).line == line; };
    return {m_thread, Moment::Event::Arrival, line, std::nullopt, uint64_t(std::count_if(steps.begin(), at, isThere))};
}

Steps Trace::stepsFrom(uint64_t first)
{
    constexpr size_t pageSize = 50'000;
    // A thread that seems never to end would otherwise fill a disk.
    constexpr uint64_t listedIfEndless = 100'000;
    const bool isEndless = !m_recorder->hasEnded && stepCount() == Recorder::maxSteps;
    const uint64_t end = isEndless ? listedIfEndless : stepCount();
    Steps page{.launch = m_code->take.shape(),
               .note = isEndless ? fmt::format("{} The first {} are listed.", m_ending, end) : m_ending};
    uint64_t at = first;
    for (size_t size = 0; at < end && size < pageSize; ++at) {
        if (m_recorder->tape.steps[at].isReturn)
            continue;
        const Scene scene = sceneAt(at);
        size += 1 + sizeOf(page.steps.emplace_back(frameOf(scene, callAt(scene, at), m_lane, false)).variables);
    }
    if (at < end)
        page.next = at;
    return page;
}

} // namespace wg::replay
