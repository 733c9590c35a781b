#include "core/run/engine/Replays.h"

#include "core/replay/engine/Session.h"
#include "core/run/engine/DebugBuild.h"
#include "core/run/engine/LabScenario.h"
#include "core/run/engine/ProgramScenario.h"
#include "core/run/engine/Programs.h"
#include "core/run/engine/Stopwatch.h"

namespace wg::run {

struct Replays::Current {
    uint64_t run = 0;
    std::optional<LabScenario> lab;
    std::optional<ProgramScenario> program;
    std::optional<replay::Session> session;
};

Replays::Replays(Workbench &bench) : m_bench(bench) {}

Replays::~Replays() = default;

replay::Answer Replays::answer(const Request &request, uint64_t run, const replay::Query &query,
                               const ProgressSink &progress)
{
    try {
        if (!m_current || m_current->run != run) {
            m_current.reset();
            auto current = std::make_unique<Current>();
            current->run = run;
            if (const auto &recording = request.program.recording) {
                current->session.emplace(current->program.emplace(
                    request.program, compileRecorded(m_bench.compiles, *recording, compile::Build::Debug)));
            } else if (isProgram(request)) {
                throw Error("Run the program first: a replay follows what it did.");
            } else {
                DebugBuild built = buildForDebugging(m_bench, request, progress);
                if (!built.build.succeeded())
                    return replay::Failure{built.build.diagnostics};
                current->session.emplace(
                    current->lab.emplace(std::move(built.build), std::move(built.fills), m_bench.pool));
            }
            m_current = std::move(current);
        }
    } catch (const Error &error) {
        return replay::Failure{{error.diagnostic()}};
    }
    if (m_current->lab)
        m_current->lab->progress = progress;
    if (request.timeoutSeconds)
        (m_current->lab ? m_current->lab->control : m_current->program->control).deadline =
            secondsFromNow(*request.timeoutSeconds);
    return m_current->session->answer(query);
}

} // namespace wg::run
