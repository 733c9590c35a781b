#pragma once

#include "core/lab/Plan.h"

namespace wg::lab {

using Step = std::variant<Launch, Swap>;

/// Walks the launches and swaps in the order that they run, in memory that does not grow with the repeats.
/// The plan has no errors, and outlives it.
class Steps
{
public:
    explicit Steps(const Plan &plan) : m_plan(&plan) {}

    /// Nothing at the end. Throws Error for a mistake that only a later value of a counter shows.
    std::optional<Step> next();

private:
    struct Loop {
        size_t directive = 0;
        int64_t count = 0;
        int64_t counter = 0;
    };

    const Plan *m_plan;
    size_t m_directive = 0;
    std::vector<Loop> m_loops;
    uint64_t m_idleRounds = 0;
};

/// How many launches Steps gives. Throws like it.
uint64_t countLaunches(const Plan &plan);

} // namespace wg::lab
