#pragma once

#include "core/replay/Answer.h"
#include "core/run/engine/Workbench.h"

namespace wg::run {

/// Answers questions about a run, and keeps what it has built and recorded for the next one. The bench outlives it.
class Replays
{
public:
    explicit Replays(Workbench &bench);
    ~Replays();

    /// `run` tells runs apart whose requests are the same, since a header or a data file may have changed.
    replay::Answer answer(const Request &request, uint64_t run, const replay::Query &query,
                          const ProgressSink &progress);

private:
    struct Current;

    Workbench &m_bench;
    std::unique_ptr<Current> m_current;
};

/// Counts the lab's work on the CPU device, and adds a finding for each budget that it breaks.
void checkBudgets(Workbench &bench, const Request &request, const std::vector<lab::Budget> &budgets,
                  const ProgressSink &progress, Report &report);

} // namespace wg::run
