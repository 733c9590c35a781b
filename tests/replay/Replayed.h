#pragma once

#include "core/run/engine/Replays.h"

#include <algorithm>

namespace wg::test {

/// A lab, and the questions that a worker would answer about it.
class Replayed
{
public:
    explicit Replayed(std::string source) : request{.source = std::move(source), .device = "cpu"} {}

    replay::Answer answer(const replay::Query &query)
    {
        return m_replays.answer(request, 1, query, [](const run::Progress &) {});
    }

    /// Throws Error for a failure.
    template <class Result>
    Result ask(const replay::Query &query)
    {
        replay::Answer result = answer(query);
        if (const auto *failure = std::get_if<replay::Failure>(&result))
            throw Error(failure->diagnostics.front());
        return std::get<Result>(std::move(result));
    }

    std::string failureOf(const replay::Query &query)
    {
        return std::get<replay::Failure>(answer(query)).diagnostics.front().message;
    }
    replay::History why(const std::string &cell)
    {
        return ask<replay::History>(replay::HistoryQuery{.expression = cell});
    }
    replay::Stop open(const replay::Moment &moment) { return ask<replay::Stop>(replay::OpenQuery{moment}); }
    replay::Stop go(const replay::Stop &from, replay::Motion motion, bool isBackward = false,
                    std::vector<replay::Breakpoint> breakpoints = {})
    {
        return ask<replay::Stop>(replay::MoveQuery{from.thread, from.step, motion, isBackward, std::move(breakpoints)});
    }

    run::Request request;
    run::Workbench bench;

private:
    run::Replays m_replays{bench};
};

inline replay::Thread threadAt(uint32_t block, uint32_t thread, int launch = 0)
{
    return {launch, {{block, 0, 0}, {thread, 0, 0}}};
}

inline int lineOf(const replay::Stop &stop)
{
    return stop.frames.front().place.line;
}

/// Empty if there is no such variable.
inline std::string valueOf(const replay::Stop &stop, const std::string &name, size_t frame = 0)
{
    const std::vector<replay::Variable> &variables = stop.frames.at(frame).variables;
    const auto found = std::ranges::find(variables, name, &replay::Variable::name);
    return found == variables.end() ? "" : found->text;
}

} // namespace wg::test
