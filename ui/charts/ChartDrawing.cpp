#include "ui/charts/ChartView.h"

#include "core/run/Report.h"
#include "ui/common/Theme.h"

#include <QBarSet>
#include <QCategoryAxis>
#include <QChart>
#include <QHorizontalStackedBarSeries>
#include <QLineSeries>
#include <QScatterSeries>
#include <QStackedBarSeries>
#include <QToolButton>

namespace wg::ui {
namespace {

QFont smaller(QFont font)
{
    font.setPointSizeF(font.pointSizeF() * 0.88);
    return font;
}

QPen linePen(const QColor &color, ChartView::Shape shape)
{
    return shape == ChartView::Shape::Dashes ? QPen(color, 1.3, Qt::DashLine)
                                             : QPen(color, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
}

} // namespace

double ChartView::tickRoom(Qt::Orientation orientation) const
{
    const int line = fontMetrics().height();
    return orientation == Qt::Horizontal ? (width() - 60.0) / (line * 4.5) : (height() - 55.0) / (line * 1.5);
}

void ChartView::setAxis(Qt::Orientation orientation, double low, double high, const std::vector<Tick> &ticks,
                        bool hasGrid)
{
    // Qt Charts takes a range below 1e-12 for none, so it is given fractions of the range, and never values.
    if (orientation == Qt::Horizontal)
        m_values = {low, m_values.y(), high - low, m_values.height()};
    else
        m_values = {m_values.x(), low, m_values.width(), high - low};
    auto *axis = new QCategoryAxis;
    axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    axis->setStartValue(-1);
    for (const Tick &tick : ticks)
        axis->append(tick.label.toHtmlEscaped(), (tick.value - low) / (high - low));
    axis->setRange(0, 1);
    axis->setTruncateLabels(false);
    axis->setLabelsFont(smaller(font()));
    axis->setLabelsColor(colors().mutedText);
    axis->setLinePen(QPen(colors().border, 1));
    axis->setGridLinePen(QPen(colors().tint(colors().border, 0.55), 1));
    axis->setGridLineVisible(hasGrid);
    m_chart->addAxis(axis, orientation == Qt::Horizontal ? Qt::AlignBottom : Qt::AlignLeft);
}

void ChartView::setAxis(Qt::Orientation orientation, double low, double high)
{
    setAxis(orientation, low, high, roundTicks(low, high, tickRoom(orientation)));
}

void ChartView::attach(QAbstractSeries *series)
{
    m_chart->addSeries(series);
    for (QAbstractAxis *axis : m_chart->axes()) {
        if (axis->isVisible())
            series->attachAxis(axis);
    }
}

void ChartView::addPoints(const QList<QPointF> &points, const QColor &color, Shape shape, double size)
{
    if (points.empty())
        return;
    QXYSeries *series = nullptr;
    if (shape == Shape::Line || shape == Shape::Dashes) {
        series = new QLineSeries;
        series->setPen(linePen(color, shape));
    } else {
        auto *scatter = new QScatterSeries;
        scatter->setMarkerShape(shape == Shape::Dot      ? QScatterSeries::MarkerShapeCircle
                                : shape == Shape::Square ? QScatterSeries::MarkerShapeRectangle
                                                         : QScatterSeries::MarkerShapeTriangle);
        scatter->setMarkerSize(size);
        scatter->setPen(Qt::NoPen);
        scatter->setBrush(color);
        series = scatter;
    }
    QList<QPointF> fractions;
    for (const QPointF &point : points)
        fractions.append(toFractions(point));
    attach(series);
    series->replace(fractions);
}

void ChartView::addBars(Qt::Orientation orientation, const std::vector<Bars> &sets)
{
    const bool isUpright = orientation == Qt::Vertical;
    QAbstractBarSeries *series =
        isUpright ? static_cast<QAbstractBarSeries *>(new QStackedBarSeries) : new QHorizontalStackedBarSeries;
    series->setBarWidth(0.68);
    for (const Bars &bars : sets) {
        auto *set = new QBarSet({});
        set->append(bars.values);
        set->setPen(Qt::NoPen);
        set->setBrush(bars.color);
        series->append(set);
    }
    // Bars stand at whole numbers, so they get hidden axes that count in values.
    m_chart->addSeries(series);
    for (const bool isX : {true, false}) {
        auto *axis = new QValueAxis;
        axis->setVisible(false);
        m_chart->addAxis(axis, isX ? Qt::AlignTop : Qt::AlignRight);
        series->attachAxis(axis);
        axis->setRange(isX ? m_values.left() : m_values.top(), isX ? m_values.right() : m_values.bottom());
    }
}

QPointF ChartView::toFractions(QPointF values) const
{
    return {(values.x() - m_values.x()) / m_values.width(), (values.y() - m_values.y()) / m_values.height()};
}

QPointF ChartView::toPixel(QPointF values) const
{
    const QRectF area = m_chart->plotArea();
    const QPointF fractions = toFractions(values);
    return {area.left() + fractions.x() * area.width(), area.bottom() - fractions.y() * area.height()};
}

void ChartView::drawForeground(QPainter *painter, const QRectF & /*rect*/)
{
    drawHeading(*painter);
    painter->setPen(QPen(colors().text, 1.2));
    for (const QLineF &spread : m_spreads) {
        const QLineF line(toPixel(spread.p1()), toPixel(spread.p2()));
        const QPointF cap = spread.y1() == spread.y2() && spread.x1() != spread.x2() ? QPointF(0, 4) : QPointF(4, 0);
        if (line.length() >= (cap.x() == 0 ? 2 : 12)) // A shorter one would only hide its point.

            painter->drawLines({line, {line.p1() - cap, line.p1() + cap}, {line.p2() - cap, line.p2() + cap}});
    }
    painter->setFont(smaller(font()));
    for (const Target &label : m_labels) {
        const QPointF at = toPixel(label.point);
        const double length = painter->fontMetrics().horizontalAdvance(label.description) + 2;
        const double left = at.x() + length + 6 <= sceneRect().right() ? at.x() + 6 : at.x() - length - 6;
        painter->drawText(QRectF(left, at.y() - 20, length, 40), Qt::AlignVCenter, label.description);
    }
    painter->setBrush(Qt::NoBrush);
    if (m_chosen) {
        painter->setPen(QPen(colors().text, 1.6));
        painter->drawEllipse(toPixel(m_targets[*m_chosen].point), 7, 7);
    }
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter->setPen(colors().accent);
        painter->drawRect(sceneRect().adjusted(0.5, 0.5, -0.5, -0.5));
    }
}

void ChartView::drawHeading(QPainter &painter) const
{
    const double end = sceneRect().right() - m_export->width() - 4;
    const QString text = m_chosen ? m_targets[*m_chosen].description : m_caption;
    painter.setFont(font());
    painter.setPen(colors().text);
    painter.drawText(QRectF(8, 0, end - 8, headingHeight), Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, int(end) - 8));
    double x = painter.fontMetrics().horizontalAdvance(text) + 26;
    painter.setFont(smaller(font()));
    for (const Key &key : m_keys) {
        const double length = painter.fontMetrics().horizontalAdvance(key.name) + 2;
        if (x + 15 + length > end)
            break;
        const QPointF at(x + 5, headingHeight / 2.0);
        painter.setPen(Qt::NoPen);
        painter.setBrush(key.color);
        if (key.shape == Shape::Dot) {
            painter.drawEllipse(at, 3.5, 3.5);
        } else if (key.shape == Shape::Square) {
            painter.drawRect(QRectF(at - QPointF(4, 4), QSizeF(8, 8)));
        } else if (key.shape == Shape::Triangle) {
            painter.drawPolygon(QPolygonF({at + QPointF(0, -4.5), at + QPointF(5, 4), at + QPointF(-5, 4)}));
        } else {
            painter.setPen(linePen(key.color, key.shape));
            painter.drawLine(at - QPointF(6, 0), at + QPointF(6, 0));
        }
        painter.setPen(colors().mutedText);
        painter.drawText(QRectF(x + 15, 0, length, headingHeight), Qt::AlignVCenter, key.name);
        x += length + 26;
    }
}

std::vector<Tick> durationTicks(double milliseconds, double most)
{
    const auto [perUnit, unit] = milliseconds < 1      ? std::pair(1e-3, ChartView::tr("%1 µs"))
                                 : milliseconds < 1000 ? std::pair(1.0, ChartView::tr("%1 ms"))
                                                       : std::pair(1e3, ChartView::tr("%1 s"));
    std::vector<Tick> ticks = roundTicks(0, milliseconds / perUnit, most);
    for (Tick &tick : ticks)
        tick = {tick.value * perUnit, tick.value > 0 ? unit.arg(tick.label) : tick.label};
    return ticks;
}

QString durationText(double milliseconds)
{
    return QString::fromStdString(run::formatDuration(milliseconds));
}

} // namespace wg::ui
