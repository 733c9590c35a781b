#include "core/run/engine/Replays.h"

#include "core/base/FirstError.h"
#include "core/base/Phrase.h"
#include "core/base/Prose.h"
#include "core/replay/engine/Session.h"
#include "core/replay/engine/profile/Profiler.h"
#include "core/run/SourceKind.h"
#include "core/run/engine/DebugBuild.h"
#include "core/run/engine/LabScenario.h"
#include "core/run/engine/ProgramScenario.h"
#include "core/run/engine/Programs.h"
#include "core/run/engine/Stopwatch.h"

#include <algorithm>

namespace wg::run {
namespace {

void steer(replay::Scenario &scenario, const Request &request, const ProgressSink &progress)
{
    auto *lab = dynamic_cast<LabScenario *>(&scenario);
    if (lab)
        lab->progress = progress;
    (lab ? lab->control : dynamic_cast<ProgramScenario &>(scenario).control).deadline =
        secondsFromNow(request.timeoutSeconds);
}

/// Throws Error, with the first of the build's.
std::unique_ptr<replay::Scenario> buildScenario(Workbench &bench, Request request, compile::Build kind,
                                                const ProgressSink &progress)
{
    std::unique_ptr<replay::Scenario> scenario;
    if (const auto &recording = request.program.recording) {
        scenario =
            std::make_unique<ProgramScenario>(request.program, compileRecorded(bench.compiles, *recording, kind));
    } else if (isProgram(request)) {
        throw Error(phrase("Run the program first: a replay follows what it did."));
    } else {
        request.checksOptimizedBuild = kind == compile::Build::Optimized;
        DebugBuild built = buildForDebugging(bench, request, progress);
        throwFirstError(built.build.diagnostics);
        scenario = std::make_unique<LabScenario>(std::move(built.build), std::move(built.fills), bench.pool);
    }
    steer(*scenario, request, progress);
    return scenario;
}

} // namespace

struct Replays::Current {
    Current(Workbench &bench, const Request &request, uint64_t run, const ProgressSink &progress)
        : run(run), scenario(buildScenario(bench, request, compile::Build::Debug, progress)),
          session(*scenario, [&bench, request, progress] {
              return buildScenario(bench, request, compile::Build::Optimized, progress);
          })
    {}

    uint64_t run;
    std::unique_ptr<replay::Scenario> scenario;
    replay::Session session;
};

Replays::Replays(Workbench &bench) : m_bench(bench) {}

Replays::~Replays() = default;

replay::Answer Replays::answer(const Request &request, uint64_t run, const replay::Query &query,
                               const ProgressSink &progress)
{
    try {
        if (!m_current || m_current->run != run) {
            m_current.reset();
            m_current = std::make_unique<Current>(m_bench, request, run, progress);
        }
    } catch (const Error &error) {
        return replay::Failure{{error.diagnostic()}};
    }
    steer(*m_current->scenario, request, progress);
    return m_current->session.answer(query);
}

void checkBudgets(Workbench &bench, const Request &request, const std::vector<lab::Budget> &budgets,
                  const ProgressSink &progress, Report &report)
{
    if (budgets.empty())
        return;
    const bool countsThreads =
        std::ranges::any_of(budgets, [](const lab::Budget &budget) { return budget.measure.ends_with("_per_thread"); });
    replay::Profile profile;
    try {
        profile = replay::profileOf(*buildScenario(bench, request, compile::Build::Optimized, progress),
                                    *buildScenario(bench, request, compile::Build::Debug, progress), countsThreads);
    } catch (const Error &error) {
        profile.note = error.what();
    }
    for (const lab::Budget &budget : budgets) {
        if (const std::optional<Finding> finding =
                replay::checkBudget(profile, budget.measure, budget.limit, budget.line))
            report.findings.push_back(*finding);
        else if (!profile.note.empty())
            report.findings.push_back(
                {.kind = FindingKind::OverBudget,
                 .line = budget.line,
                 .message = sentences({phrase("This budget could not be shown to hold."), profile.note})});
    }
}

} // namespace wg::run
