#include "core/run/engine/LabScenario.h"

#include "core/base/Phrase.h"
#include "core/base/Prose.h"
#include "core/lab/Scope.h"
#include "core/lab/Swaps.h"
#include "core/run/engine/Capacity.h"
#include "core/run/engine/CpuPass.h"

namespace wg::run {

LabScenario::LabScenario(Build build, HelperBuild fills, MemoryPool &pool)
    : m_build(std::move(build)), m_fills(std::move(fills)), m_pool(pool), m_finalNames(m_build.plan.buffers.size())
{
    lab::Swaps contents(m_build.plan);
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

        lab::Swaps contents(plan);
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
