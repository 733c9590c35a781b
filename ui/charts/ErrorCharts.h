#pragma once

#include "core/cells/Errors.h"

#include <QCoreApplication>

namespace wg::ui {

class ChartView;

/// The errors of a range of elements.
struct ErrorsByIndex {
    uint64_t first = 0;
    uint64_t count = 0;
    std::vector<cells::ErrorPoint> points;
};

/// Draws the three charts of a buffer that was compared. Their targets' ids are elements.
class ErrorCharts
{
    Q_DECLARE_TR_FUNCTIONS(ErrorCharts)

public:
    static void draw(ChartView &view, const run::Buffer &buffer, const ErrorsByIndex &errors);
    static void draw(ChartView &view, const run::Buffer &buffer, const cells::Scatter &scatter);
    static void draw(ChartView &view, const run::Buffer &buffer, const cells::UlpHistogram &histogram);
};

} // namespace wg::ui
