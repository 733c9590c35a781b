#pragma once

#include "core/compile/Source.h"
#include "core/replay/engine/Stage.h"
#include "core/run/engine/HostValues.h"

namespace wg::run {

/// A lab as a replay needs it: built for the CPU device, and with its fills made once.
class LabScenario final : public replay::Scenario
{
public:
    /// The builds have succeeded. The pool outlives it.
    LabScenario(Build build, HelperBuild fills, MemoryPool &pool);

    /// These hold for the plays that follow.
    ProgressSink progress = [](const Progress &) {};
    device::LaunchControl control;

    void play(replay::Stage &stage) override;
    uint64_t launchCount() const override { return m_launchCount; }
    std::string_view sourceOf(std::string_view /*ptx*/) const override { return m_build.request.source; }
    const std::vector<std::string> &headers() const override { return m_build.code->headers; }
    std::string headerText(const std::string &path) const override
    {
        return compile::readSource(path, m_build.request.unsavedHeaders);
    }
    const lab::Scope &scope() const override { return *m_build.plan.scope; }
    const buffer::Layout &layoutOf(const std::string &buffer) const override;

private:
    Build m_build;
    HelperBuild m_fills;
    MemoryPool &m_pool;
    std::optional<HostValues> m_values;
    uint64_t m_launchCount = 0;
    std::vector<std::string> m_finalNames; ///< By buffer: where what it starts with is after the last swap.
};

} // namespace wg::run
