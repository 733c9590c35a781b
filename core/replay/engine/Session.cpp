#include "core/replay/engine/Session.h"

#include "core/base/Phrase.h"
#include "core/replay/engine/Questions.h"
#include "core/replay/engine/profile/Profiler.h"
#include "core/replay/engine/trace/Trace.h"

namespace wg::replay {

Session::Session(Scenario &scenario, std::function<std::unique_ptr<Scenario>()> buildOptimized)
    : m_scenario(scenario), m_buildOptimized(std::move(buildOptimized))
{}

Session::~Session() = default;

Answer Session::answer(const Query &query)
{
    try {
        return std::visit([this](const auto &each) { return ask(each); }, query);
    } catch (const Error &error) {
        // A trace may have been in the middle of recording.
        m_traces.clear();
        return Failure{{error.diagnostic()}};
    }
}

Trace &Session::record(const Moment &moment)
{
    std::erase_if(m_traces, [&](const auto &trace) { return trace->thread() == moment.thread; });
    m_traces.resize(std::min<size_t>(m_traces.size(), 1));
    return *m_traces.emplace_front(std::make_unique<Trace>(m_scenario, moment));
}

Trace &Session::traceOf(const Thread &thread)
{
    const auto found = std::ranges::find(m_traces, thread, &Trace::thread);
    if (found == m_traces.end())
        return record({thread});
    std::swap(*found, m_traces.front());
    return *m_traces.front();
}

Answer Session::ask(const HistoryQuery &query)
{
    return historyOf(m_scenario, query);
}

Answer Session::ask(const SourcesQuery &query)
{
    return sourcesOf(m_scenario, query);
}

Answer Session::ask(const FootprintQuery &query)
{
    return footprintOf(m_scenario, query);
}

Answer Session::ask(const OpenQuery &query)
{
    return record(query.moment).open();
}

Answer Session::ask(const SearchQuery &query)
{
    const Thread first{query.launch.value_or(0)};
    const std::optional<Thread> thread = query.breakpoints.empty() ? first : firstThreadAt(m_scenario, query);
    Stop stop = traceOf(thread.value_or(first)).openAt(thread ? query.breakpoints : std::vector<Breakpoint>());
    if (!thread)
        stop.note =
            query.launch
                ? phrase("No thread of this launch meets a breakpoint, so this is the start of its first thread.")
                : phrase("No thread meets a breakpoint, so this is the start of the first thread.");
    return stop;
}

Answer Session::ask(const MoveQuery &query)
{
    return traceOf(query.thread).move(query);
}

Answer Session::ask(const StepsQuery &query)
{
    return traceOf(query.thread).stepsFrom(query.from);
}

Answer Session::ask(const SwitchQuery &query)
{
    Moment moment = traceOf(query.thread).arrivalAt(query.step);
    moment.thread.id.thread = query.other;
    return record(moment).open();
}

Answer Session::ask(const ProfileQuery &query)
{
    Profile profile = profileOf(*m_buildOptimized(), m_scenario, false, query.launch);
    addExecutions(profile, m_scenario, query.launch);
    return profile;
}

} // namespace wg::replay
