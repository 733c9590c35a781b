#pragma once

#include "core/run/Sweep.h"

#include <QString>

namespace wg::ui {

class ChartView;

/// Kernel time against the parameter `across`, with a line for each value of the other. Target ids index the points.
void drawSweep(ChartView &view, const run::SweepReport &sweep, size_t across);

/// "BLOCK = 128, n = 4096"
QString settingsText(const run::SweepReport &sweep, const run::SweepPoint &point);

/// Names the fastest value of one parameter for each value of the other, and prefers to rank `across`. A parameter that
/// sets the problem's size is never ranked. Empty if there is nothing to rank.
QString fastestText(const run::SweepReport &sweep, size_t across);

} // namespace wg::ui
