#include "core/run/engine/LabScenario.h"

#include "core/base/Phrase.h"
#include "core/base/Prose.h"
#include "core/lab/Scope.h"
#include "core/run/engine/Capacity.h"
#include "core/run/engine/CpuPass.h"

#include <numeric>

namespace wg::run {
namespace {

/// Follows the swaps: which buffer's first contents each buffer has.
class Contents
{
public:
    explicit Contents(const lab::Plan &plan) : origins(plan.buffers.size()), m_steps(plan)
    {
        std::iota(origins.begin(), origins.end(), 0);
    }

    /// False if there is none.
    bool goToNextLaunch()
    {
        while (const std::optional<lab::Step> step = m_steps.next()) {
            const auto *swap = std::get_if<lab::Swap>(&*step);
            if (!swap)
                return true;
            std::swap(origins[swap->first], origins[swap->second]);
        }
        return false;
    }

    std::vector<size_t> origins;

private:
    lab::Steps m_steps;
};

} // namespace

LabScenario::LabScenario(Build build, HelperBuild fills, MemoryPool &pool)
    : m_build(std::move(build)), m_fills(std::move(fills)), m_pool(pool), m_finalNames(m_build.plan.buffers.size())
{
    Contents contents(m_build.plan);
    while (contents.goToNextLaunch())
        ++m_launchCount;
    for (size_t i = 0; i < m_finalNames.size(); ++i)
        m_finalNames[contents.origins[i]] = m_build.plan.buffers[i].name;
}

const buffer::Layout &LabScenario::layoutOf(const std::string &buffer) const
{
    const lab::Plan &plan = m_build.plan;
    if (const std::optional<size_t> index = plan.findBuffer(buffer))
        return plan.buffers[*index].layout;
    std::string names;
    for (const lab::Buffer &each : plan.buffers)
        names += (names.empty() ? "" : ", ") + each.name;
    throw Error(sentences(
        {phrase("The lab has no buffer called {}.", buffer), names.empty() ? "" : phrase("It has {}.", names)}));
}

void LabScenario::play(replay::Stage &stage)
{
    const lab::Plan &plan = m_build.plan;
    const auto execution = std::make_shared<Execution>(stage, m_build);
    stage.keep(execution);
    try {
        if (!m_values) {
            requireHostMemory(plan, m_pool, [&](size_t index) { return 1 + plan.buffers[index].isInitialized(); });
            progress({Progress::Stage::Filling});
            HostValues values(plan, m_fills, m_pool, os::Memory::Sharing::Private, control);
            execution->readVariables(values);
            values.fill();
            m_values.emplace(std::move(values));
        }
        placeOnCpu(stage, *execution, plan, *m_values);

        Contents contents(plan);
        const auto describe = [&] {
            for (size_t i = 0; i < plan.buffers.size(); ++i) {
                const size_t origin = contents.origins[i];
                stage.describe(execution->address(i), {.name = plan.buffers[i].name,
                                                       .finalName = m_finalNames[origin],
                                                       .layout = plan.buffers[i].layout,
                                                       .isFilled = m_values->before[origin] != nullptr});
            }
        };
        describe();
        const auto aboutToLaunch = [&] {
            contents.goToNextLaunch();
            describe();
        };
        stage.aboutToLaunch = aboutToLaunch;
        progress({Progress::Stage::Launching});
        Execution::Tally tally;
        execution->runSteps(tally, control, progress);
    } catch (const Interrupted &interrupted) {
        if (interrupted.fault)
            throw Error(interrupted.fault->message, interrupted.fault->line);
    }
}

} // namespace wg::run
