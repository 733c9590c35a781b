#pragma once

#include "core/cells/Range.h"

#include <QRectF>

class QPainter;

namespace wg::ui {

/// The frame of a plot: where its values fall, and its scales.
struct Axes {
    QRectF area;
    cells::Range x;
    cells::Range y;
    bool hasWholeX = false;
    bool hasWholeY = false;

    /// Sets `area` to what the labels of the painter's font leave of `bounds`, and draws them with grid lines.
    void draw(QPainter &painter, const QRectF &bounds);
    double toX(double value) const { return area.left() + x.fraction(value) * area.width(); }
    double toY(double value) const;
};

} // namespace wg::ui
