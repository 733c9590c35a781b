#pragma once

#include "core/replay/Answer.h"

#include <deque>
#include <functional>
#include <memory>

namespace wg::replay {

class Scenario;
class Trace;

/// Answers questions about one scenario, which outlives it. It keeps the traces of the last two threads, as a race
/// needs. One thread uses it.
class Session
{
public:
    /// `buildOptimized` gives the same scenario in its optimised build, for a profile. It throws Error.
    Session(Scenario &scenario, std::function<std::unique_ptr<Scenario>()> buildOptimized);
    ~Session();

    /// Every failure is an answer.
    Answer answer(const Query &query);

private:
    Answer ask(const HistoryQuery &query);
    Answer ask(const SourcesQuery &query);
    Answer ask(const FootprintQuery &query);
    Answer ask(const OpenQuery &query);
    Answer ask(const SearchQuery &query);
    Answer ask(const MoveQuery &query);
    Answer ask(const StepsQuery &query);
    Answer ask(const SwitchQuery &query);
    Answer ask(const ProfileQuery &query);
    Trace &traceOf(const Thread &thread);
    Trace &record(const Moment &moment);

    Scenario &m_scenario;
    std::function<std::unique_ptr<Scenario>()> m_buildOptimized;
    std::deque<std::unique_ptr<Trace>> m_traces; ///< The latest first.
};

} // namespace wg::replay
