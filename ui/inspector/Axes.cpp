#include "ui/inspector/Axes.h"

#include "ui/common/Numbers.h"
#include "ui/common/Theme.h"

#include <QPainter>

namespace wg::ui {

double Axes::toY(double value) const
{
    // Far outside the area the painter's coordinates would overflow.
    return area.bottom() - std::clamp(y.fraction(value), -10.0, 10.0) * area.height();
}

void Axes::draw(QPainter &painter, const QRectF &bounds)
{
    const QFontMetrics metrics = painter.fontMetrics();
    area = bounds.adjusted(0, 0, -12, -metrics.height() - 8);
    const std::vector<Tick> rows = roundTicks(y.low, y.high, area.height() / (metrics.height() * 2), hasWholeY);
    int widest = 0;
    for (const Tick &tick : rows)
        widest = std::max(widest, metrics.horizontalAdvance(tick.label));
    area.setLeft(bounds.left() + widest + 12);

    const QColor grid = colors().tint(colors().border, 0.55);
    painter.setPen(colors().mutedText);
    for (const Tick &tick : rows) {
        painter.fillRect(QRectF(area.left(), std::round(toY(tick.value)), area.width(), 1), grid);
        painter.drawText(QRectF(0, toY(tick.value) - 20, area.left() - 6, 40), Qt::AlignRight | Qt::AlignVCenter,
                         tick.label);
    }
    painter.fillRect(QRectF(area.left(), std::round(area.bottom()), area.width(), 1), colors().border);
    const int labelWidth = metrics.horizontalAdvance(briefText(-x.magnitude(), hasWholeX ? 8 : 4)) + 16;
    for (const Tick &tick : roundTicks(x.low, x.high, area.width() / std::max(labelWidth, 44), hasWholeX)) {
        const double at = std::round(toX(tick.value));
        painter.fillRect(QRectF(at, area.bottom(), 1, 4), colors().border);
        if (at + metrics.horizontalAdvance(tick.label) / 2.0 <= bounds.right())
            painter.drawText(QRectF(at - 100, area.bottom() + 4, 200, metrics.height()), Qt::AlignCenter, tick.label);
    }
}

} // namespace wg::ui
