#include "ui/launch/GridPicture.h"

#include "ui/common/Theme.h"

#include <QPainter>

namespace wg::ui {
namespace {

enum class GridArea { Covered, Spare, Uncovered };

void fillArea(QPainter &painter, const QRectF &rect, GridArea area)
{
    const Colors &c = colors();
    painter.fillRect(rect, area == GridArea::Covered ? c.tint(c.accent, 0.28) : c.base);
    if (area == GridArea::Covered)
        return;
    // Qt's pattern brushes are in device pixels, and would be too fine on a HiDPI screen.
    painter.save();
    painter.setClipRect(rect);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(area == GridArea::Spare ? c.tint(c.text, 0.3) : c.warning);
    for (int offset = 0; offset < rect.width() + rect.height(); offset += 6) {
        const double x = rect.left() + offset;
        painter.drawLine(QLineF(x, rect.top(), x - rect.height(), rect.bottom()));
        if (area == GridArea::Uncovered)
            painter.drawLine(QLineF(x, rect.bottom(), x - rect.height(), rect.top()));
    }
    painter.restore();
}

} // namespace

GridPicture::GridPicture(QWidget *parent) : QWidget(parent)
{
    setAccessibleName(tr("The grid over the data"));
}

void GridPicture::setCoverage(const Coverage &coverage)
{
    m_coverage = coverage;
    setAccessibleDescription(coverage.summary());
    setFixedHeight((coverage.isFlat() ? 26 : 104) + fontMetrics().height() + 5);
    update();
}

void GridPicture::paintEvent(QPaintEvent * /*event*/)
{
    const Coverage::Axis &x = m_coverage.x;
    const Coverage::Axis &y = m_coverage.y;
    const QSizeF extent(std::max(x.threads(), x.elements), std::max(y.threads(), y.elements));
    QSizeF size(width() - 1, height() - fontMetrics().height() - 6);
    if (!m_coverage.isFlat())
        size = extent.scaled(size, Qt::KeepAspectRatio).expandedTo({40, 40});
    const auto area = [&](double columns, double rows) {
        return QRectF(0, 0, columns / extent.width() * size.width(), rows / extent.height() * size.height());
    };
    const QRectF grid = area(x.threads(), y.threads());
    const QRectF data = area(x.elements, y.elements);
    const QRectF block = area(x.blockThreads, y.blockThreads);

    QPainter painter(this);
    fillArea(painter, grid, GridArea::Spare);
    fillArea(painter, data, GridArea::Uncovered);
    fillArea(painter, grid & data, GridArea::Covered);
    painter.setPen(colors().tint(colors().accent, 0.75));
    painter.drawRect(grid);
    for (int column = 1; block.width() >= 4 && column < x.blocks; ++column)
        painter.drawLine(QLineF(column * block.width(), 0, column * block.width(), grid.bottom()));
    for (int row = 1; block.height() >= 4 && row < y.blocks; ++row)
        painter.drawLine(QLineF(0, row * block.height(), grid.right(), row * block.height()));

    painter.setPen(colors().text);
    for (int column = 0; m_coverage.isFlat() && block.width() >= 24 && column < x.blocks; ++column)
        painter.drawText(block.translated(column * block.width(), 0), Qt::AlignCenter, QString::number(column));
    drawLegend(painter);
}

void GridPicture::drawLegend(QPainter &painter) const
{
    const int top = height() - fontMetrics().height();
    int left = 0;
    const auto entry = [&](GridArea area, const QString &text) {
        const QRectF swatch(left, top + (fontMetrics().height() - 10) / 2.0, 10, 10);
        fillArea(painter, swatch, area);
        painter.setPen(colors().border);
        painter.drawRect(swatch);
        painter.setPen(colors().mutedText);
        const QString shown = fontMetrics().elidedText(text, Qt::ElideRight, width() * 2 / 5);
        painter.drawText(left + 15, top + fontMetrics().ascent(), shown);
        left += 27 + fontMetrics().horizontalAdvance(shown);
    };
    entry(GridArea::Covered, m_coverage.buffer);
    if (m_coverage.spareThreads() > 0)
        entry(GridArea::Spare, tr("spare"));
    if (m_coverage.uncoveredElements() > 0)
        entry(GridArea::Uncovered, tr("no thread"));
}

} // namespace wg::ui
