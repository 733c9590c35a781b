#pragma once

#include "core/replay/Profile.h"
#include "core/run/Report.h"

namespace wg::ui {

class ChartView;

/// The card's roof of bandwidth and arithmetic, and the kernels' place under it. Without a GPU's time it says so.
void drawRoofline(ChartView &view, const replay::Profile &profile, const device::Properties &card,
                  const run::Timing &kernel);

} // namespace wg::ui
