#include "core/replay/engine/trace/Life.h"

#include "core/base/Phrase.h"

namespace wg::replay {

Life::Life(Scenario &scenario, const Moment &moment, const TapeLimits &limits)
    : m_scenario(scenario), m_thread(moment.thread), m_stage(scenario)
{
    m_stage.playTo(m_thread, [&](Take &take) {
        m_take = &take;
        m_code = std::make_unique<Code>(take);
        m_tape = std::make_unique<Tape>(take, limits);
        MomentFinder finder(*m_code, moment);
        record(take, *m_code, nullptr, {.untilStep = limits.stepsAtOnce, .finder = &finder});
        m_stepOfMoment = finder.step();
    });
    if (m_tape->stepCount() == 0)
        throw Error(phrase("This thread reaches none of the source's lines. {}", m_fault));
}

void Life::record(Take &take, const Code &code, const Checkpoint *checkpoint, const Recorder::Task &task)
{
    const bool explores = task.untilStep > m_tape->stepCount();
    const auto thread = unsigned(take.launch().block.indexOf(m_thread.id.thread));
    Recorder recorder(code, thread, checkpoint ? checkpoint->follower : Follower(code, thread), *m_tape, task);
    // The tape may let the checkpoint go meanwhile.
    if (const std::shared_ptr<const cpu::Snapshot> block = checkpoint ? checkpoint->block : nullptr)
        take.resumeBlock(m_thread.id.block, recorder, *block);
    else
        take.runBlock(m_thread.id.block, recorder, {}, true);
    recorder.finish();
    if (!explores)
        return;
    m_plan = recorder.follower.mirror.plan;
    m_status = recorder.follower.status;
    m_goesOn = recorder.hasPaused;
    m_fault = take.fault() ? take.fault()->message : std::string();
}

void Life::replay(size_t stretch, uint64_t untilStep)
{
    if (m_tape->hasCheckpoints()) {
        const size_t first = m_tape->rewindTo(stretch);
        record(*m_take, *m_code, m_tape->stretches[first].checkpoint.get(), {first, untilStep, stretch});
        return;
    }
    // Starting over is slow, so it brings the steps that follow too.
    constexpr uint64_t stepsAhead = 100'000;
    untilStep = std::max(untilStep, std::min(untilStep + stepsAhead, m_tape->stepCount()));
    Stage(m_scenario).playTo(m_thread, [&](Take &take) { record(take, Code(take), nullptr, {0, untilStep, stretch}); });
}

void Life::extend()
{
    replay(m_tape->stretches.size() - 1, m_tape->stepCount() + m_tape->limits.stepsAtOnce);
}

const Stretch &Life::stretchOf(uint64_t step)
{
    if (m_stretch && m_stretch->reel && step >= m_stretch->first && step < m_stretch->end)
        return *m_stretch;
    const size_t index = m_tape->indexOf(step);
    m_stretch = &m_tape->stretches[index];
    if (!m_stretch->reel)
        replay(index, m_stretch->end);
    if (!m_stretch->reel || m_stretch->first + m_stretch->reel->steps.size() != m_stretch->end)
        throw Error(phrase("The replay did not take the same course twice. Run the lab again."));
    return *m_stretch;
}

Step Life::stepAt(uint64_t step)
{
    const Stretch &stretch = stretchOf(step);
    return stretch.reel->steps[step - stretch.first];
}

std::span<const std::byte> Life::stateAt(uint64_t step)
{
    const Stretch &stretch = stretchOf(step);
    const bool isOnTheWay = m_stepOfState && *m_stepOfState >= stretch.first && *m_stepOfState <= step;
    stretch.reel->seek(m_state, isOnTheWay ? std::optional(*m_stepOfState - stretch.first) : std::nullopt,
                       step - stretch.first);
    m_stepOfState = step;
    return m_state;
}

std::span<const Reach> Life::reachesOf(uint64_t step)
{
    const Stretch &stretch = stretchOf(step);
    return stretch.reel->reachesOf(step - stretch.first);
}

} // namespace wg::replay
