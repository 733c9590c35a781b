#pragma once

#include "core/replay/Profile.h"

namespace wg::replay {

class Scenario;

/// Counts all that the scenario's optimised build does, but for the lines' executions. Throws Error.
/// The debug build is not run: it only lends the types of shared arrays.
Profile profileOf(Scenario &optimized, Scenario &debug, bool countsThreads, std::optional<int> launch = {});
/// Adds the executions and their active lanes. An optimiser unrolls and merges lines, so these need the debug build.
void addExecutions(Profile &profile, Scenario &debug, std::optional<int> launch);

} // namespace wg::replay
