#include "ui/inspector/HistogramView.h"

#include "ui/common/Numbers.h"
#include "ui/common/Theme.h"
#include "ui/common/Widgets.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

namespace wg::ui {

HistogramView::HistogramView()
{
    setAccessibleName(tr("Histogram"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
}

std::optional<size_t> HistogramView::binAt(QPointF point) const
{
    const double along = (point.x() - m_axes.area.left()) / m_axes.area.width();
    const size_t bins = content().histogram->bins.size();
    return bins > 0 && along >= 0 && along < 1 ? std::optional(size_t(along * double(bins))) : std::nullopt;
}

QString HistogramView::describeBin(size_t bin) const
{
    const cells::Histogram &histogram = *content().histogram;
    double low = histogram.range.at(double(bin) / double(histogram.bins.size()));
    double high = histogram.range.at(double(bin + 1) / double(histogram.bins.size()));
    if (plane().holdsIntegers())
        std::tie(low, high) = std::pair(std::round(low + 0.5), std::round(high - 0.5));
    const QString values = low == high ? briefText(low, 7) : tr("%1 to %2").arg(briefText(low), briefText(high));
    const auto [count, unequal] = histogram.bins[bin];
    const QString text = tr("%1: count %2").arg(values, countText(count));
    const cells::Mark mark = plane().source() == cells::Source::Change ? cells::Changed : cells::Mismatch;
    return unequal ? tr("%1, %2 %3").arg(text, countText(unequal), markName(mark)) : text;
}

void HistogramView::showToolTip(QPointF point)
{
    const auto bin = binAt(point);
    QToolTip::showText(mapToGlobal(point.toPoint()), plainToolTip(bin ? describeBin(*bin) : QString()), this);
}

void HistogramView::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colors().base);
    if (!hasContent())
        return;
    painter.setFont(scaleFont());
    painter.setPen(colors().mutedText);
    const auto &bins = content().histogram->bins;
    if (bins.empty())
        return painter.drawText(rect(), Qt::AlignCenter, tr("No finite values"));
    const int caption = painter.fontMetrics().height() + 6;
    if (m_bin && *m_bin < bins.size())
        painter.drawText(QRect(0, 0, width(), caption), Qt::AlignCenter, describeBin(*m_bin));

    m_axes.x = content().histogram->range;
    m_axes.y = {0, std::max(1.0, double(std::ranges::max(bins, {}, &cells::Histogram::Bin::count).count))};
    m_axes.hasWholeX = plane().holdsIntegers();
    m_axes.hasWholeY = true;
    m_axes.draw(painter, QRectF(rect()).adjusted(0, caption + 4, 0, 0));

    const QRectF area = m_axes.area;
    const double step = area.width() / double(bins.size());
    const cells::Mark mark = plane().source() == cells::Source::Change ? cells::Changed : cells::Mismatch;
    const QColor plain = mark == cells::Changed ? colors().mutedText : colors().series[0];
    for (size_t bin = 0; bin < bins.size(); ++bin) {
        // One cell among millions still has a bar that can be seen.
        const auto bar = [&](uint64_t count) {
            const int left = qRound(area.left() + double(bin) * step);
            const int width = qRound(area.left() + double(bin + 1) * step) - left - (step >= 4);
            const int height = count ? std::max(3, qRound(area.bottom() - m_axes.toY(double(count)))) : 0;
            return QRect(left, qRound(area.bottom()) - height, std::max(width, 1), height);
        };
        painter.fillRect(bar(bins[bin].count), bin == m_bin ? plain.darker(135) : plain);
        if (look().shownMarks & mark) {
            painter.fillRect(bar(bins[bin].unequal), markColor(mark));
            painter.fillRect(bar(bins[bin].unequal), QBrush(QColor(255, 255, 255, 120), Qt::BDiagPattern));
        }
    }
    drawFocus(painter);
}

void HistogramView::mouseMoveEvent(QMouseEvent *event)
{
    if (std::exchange(m_bin, binAt(event->position())) != m_bin)
        update();
}

void HistogramView::keyPressEvent(QKeyEvent *event)
{
    const size_t bins = content().histogram->bins.size();
    if (bins == 0 || (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right))
        return PlaneView::keyPressEvent(event);
    m_bin = m_bin ? (*m_bin + (event->key() == Qt::Key_Right ? 1 : bins - 1)) % bins : 0;
    setAccessibleDescription(describeBin(*m_bin));
    update();
}

} // namespace wg::ui
