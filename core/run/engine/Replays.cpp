#include "core/run/engine/Replays.h"

#include "core/replay/engine/Session.h"
#include "core/run/engine/DebugBuild.h"
#include "core/run/engine/LabScenario.h"
#include "core/run/engine/Stopwatch.h"

namespace wg::run {

struct Replays::Current {
    Current(uint64_t run, DebugBuild built, MemoryPool &pool)
        : run(run), scenario(std::move(built.build), std::move(built.fills), pool)
    {}

    uint64_t run;
    LabScenario scenario;
    replay::Session session{scenario};
};

Replays::Replays(Workbench &bench) : m_bench(bench) {}

Replays::~Replays() = default;

replay::Answer Replays::answer(const Request &request, uint64_t run, const replay::Query &query,
                               const ProgressSink &progress)
{
    try {
        if (!m_current || m_current->run != run) {
            m_current.reset();
            DebugBuild built = buildForDebugging(m_bench, request, progress);
            if (!built.build.succeeded())
                return replay::Failure{built.build.diagnostics};
            m_current = std::make_unique<Current>(run, std::move(built), m_bench.pool);
        }
    } catch (const Error &error) {
        return replay::Failure{{error.diagnostic()}};
    }
    m_current->scenario.progress = progress;
    if (request.timeoutSeconds)
        m_current->scenario.control.deadline = secondsFromNow(*request.timeoutSeconds);
    return m_current->session.answer(query);
}

} // namespace wg::run
