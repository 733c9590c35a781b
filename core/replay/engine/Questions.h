#pragma once

#include "core/replay/Answer.h"

namespace wg::replay {

class Scenario;

// Each plays the scenario from its start, and throws Error.

History historyOf(Scenario &scenario, const HistoryQuery &query);
Sources sourcesOf(Scenario &scenario, const SourcesQuery &query);
Footprint footprintOf(Scenario &scenario, const FootprintQuery &query);
/// The first thread to reach one of the breakpoints with its condition true, if any does.
std::optional<Thread> firstThreadAt(Scenario &scenario, const SearchQuery &query);

/// A cell, and perhaps one component of it.
struct CellName {
    Cell cell;
    std::optional<size_t> component;
};

/// Reads a HistoryQuery::expression. Throws Error.
CellName readCellName(const Scenario &scenario, const std::string &text);

} // namespace wg::replay
