#include "ui/inspector/LineView.h"

#include "ui/common/Theme.h"
#include "ui/inspector/CellText.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

namespace wg::ui {
namespace {

QColor laneColor(uint64_t lane)
{
    return colors().series[lane % colors().series.size()];
}

} // namespace

LineView::LineView()
{
    setAccessibleName(tr("Line plot"));
    setAccessibleDescription(tr("Left and Right move between cells. Plus and minus zoom."));
    setAttribute(Qt::WA_OpaquePaintEvent);
    m_fetching.onFailure = [this](const QString &problem) {
        m_stretch = {};
        if (std::exchange(m_problem, problem) != problem)
            update();
    };
}

void LineView::changed(Change change)
{
    if (change == Change::Shape || change == Change::Values) {
        m_fetching.cancel();
        m_stretch = {};
        m_problem.clear();
    }
    if (change == Change::Shape)
        showItems(0, double(items()));
    update();
}

void LineView::showItems(double first, double count)
{
    const auto all = double(items());
    m_count = std::clamp(count, std::min(all, 8.0), all);
    m_first = std::clamp(first, 0.0, all - m_count);
    update();
}

void LineView::zoomAt(double factor, double item)
{
    const double along = (item - m_first) / m_count;
    showItems(m_first, factor > 0 ? m_count / factor : double(items()));
    showItems(item - along * m_count, m_count);
    emit placeChanged();
}

double LineView::itemAt(double x) const
{
    return m_first + (x - m_axes.area.left()) / std::max(1.0, m_axes.area.width()) * m_count;
}

double LineView::xOf(double item) const
{
    return m_axes.area.left() + (item - m_first) / m_count * m_axes.area.width();
}

void LineView::reveal(uint64_t position)
{
    const uint64_t item = position / plane().lanes();
    if (double(item) < m_first || double(item + 1) > m_first + m_count)
        showItems(double(item) - m_count / 2, m_count);
}

void LineView::zoom(double factor)
{
    const double item = current() ? double(uint64_t(*current() / plane().lanes())) + 0.5 : -1;
    zoomAt(factor, item >= m_first && item <= m_first + m_count ? item : m_first + m_count / 2);
}

Place LineView::place() const
{
    return {Place::Kind::Line, {(m_first + m_count / 2) / double(items()), 0}, m_count / double(items())};
}

void LineView::setPlace(const Place &place)
{
    if (place.kind == Place::Kind::Line)
        showItems((place.centre.x() - place.scale / 2) * double(items()), place.scale * double(items()));
}

PlaneView::Search LineView::searchAt(QPointF point) const
{
    constexpr double reach = 5;
    constexpr uint64_t mostCells = 1 << 22;
    const auto inside = [this](double item) { return uint64_t(std::clamp(item, 0.0, double(items() - 1))); };
    const uint64_t lanes = plane().lanes();
    const uint64_t first = inside(itemAt(point.x() - reach)) * lanes;
    const uint64_t count = std::min((inside(itemAt(point.x() + reach)) + 1) * lanes - first, mostCells);
    const bool seeksMark = point.y() < m_axes.area.top();
    const double wanted = m_axes.y.at((m_axes.area.bottom() - point.y()) / m_axes.area.height());
    return std::bind_front(cells::nearestValue, plane(), uint8_t(seeksMark ? look().shownMarks : 0), first, count,
                           wanted);
}

void LineView::updateStretch()
{
    Stretch wanted{uint64_t(std::max(0.0, m_first - 1))};
    wanted.count = std::min(items() - wanted.first, uint64_t(m_count) + 3);
    wanted.buckets = std::min(wanted.count, uint64_t(width()));
    if (m_fetching.isRunning() ||
        (wanted.first == m_stretch.first && wanted.count == m_stretch.count && wanted.buckets == m_stretch.buckets))
        return;
    const bool isRemote = plane().remote();
    m_fetching.start(
        [wanted, envelope = content().envelope](const std::stop_token &stop) {
            Stretch stretch = wanted;
            stretch.extents = envelope->reduce(wanted.first, wanted.count, wanted.buckets, stop);
            return stretch;
        },
        [this, isRemote](const Stretch &stretch) {
            m_stretch = stretch;
            if (isRemote)
                update();
        },
        !isRemote);
}

void LineView::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colors().base);
    if (!hasContent())
        return;
    painter.setFont(scaleFont());

    updateStretch();
    const auto &[first, count, buckets, extents] = m_stretch;

    cells::Range range = content().envelope->range();
    range = range.isEmpty() ? cells::Range{0, 1} : range;
    m_axes.y = look().range && !plane().isDifference() ? *look().range : range;
    m_axes.x = {m_first - 0.5, m_first + m_count - 0.5};
    m_axes.hasWholeX = true;
    m_axes.hasWholeY = plane().holdsIntegers();
    const int legend = plane().lanes() > 1 ? painter.fontMetrics().height() + 4 : 0;
    m_axes.draw(painter, QRectF(rect()).adjusted(0, legend + glyphSide + 10, 0, 0));

    double x = m_axes.area.left();
    for (uint64_t lane = 0; lane < plane().lanes() && legend && x < width(); ++lane) {
        const QString label = CellText::laneLabel(plane(), lane);
        painter.fillRect(QRectF(x, legend / 2.0 + 1, 12, 3), laneColor(lane));
        painter.drawText(QRectF(x + 16, 2, width(), legend), Qt::AlignVCenter, label);
        x += painter.fontMetrics().horizontalAdvance(label) + 30;
    }

    painter.setClipRect(m_axes.area.adjusted(0, -4, 0, 4));
    for (uint64_t lane = 0; lane < plane().lanes() && buckets > 0; ++lane)
        paintLane(painter, extents, lane, first, count);

    // Marked cells may have no value, so their glyphs stand in a row above the plot.
    painter.setClipRect(QRectF(m_axes.area.left() - glyphSide / 2.0, 0, m_axes.area.width() + glyphSide, height()));
    GlyphPainter glyphs(painter);
    for (uint8_t mark = 1; mark <= cells::allMarks; mark <<= 1) {
        double lastX = -glyphSide;
        for (uint64_t i = 0; i < extents.size() && mark & look().shownMarks; ++i) {
            if (std::bit_floor(uint8_t(extents[i].marks & look().shownMarks)) != mark)
                continue;
            const uint64_t bucket = i / plane().lanes();
            const double at = xOf(double(first) + (double(bucket) + 0.5) * double(count) / double(buckets));
            if (at - lastX >= glyphSide - 3)
                glyphs.draw({lastX = at, m_axes.area.top() - glyphSide / 2.0 - 5}, mark);
        }
    }
    paintOverlays(painter);
    drawProblem(painter, m_problem);
    drawFocus(painter);
}

void LineView::paintLane(QPainter &painter, const std::vector<cells::Extent> &extents, uint64_t lane, uint64_t first,
                         uint64_t count) const
{
    const uint64_t buckets = extents.size() / plane().lanes();
    const double step = double(count) / double(buckets);
    const double pixelsPerItem = m_axes.area.width() / m_count;
    const bool isSparse = pixelsPerItem >= 3;
    QColor color = laneColor(lane);
    color.setAlpha(plane().lanes() > 1 && !isSparse ? 170 : 255);
    painter.setRenderHint(QPainter::Antialiasing, isSparse);
    painter.setPen(QPen(color, 0));
    painter.setBrush(color);

    QLineF previous;
    bool continues = false;
    for (uint64_t bucket = 0; bucket < buckets; ++bucket) {
        const cells::Range range = extents[bucket * plane().lanes() + lane].range;
        const double x = xOf(double(first) + (double(bucket) + 0.5) * step);
        if (range.isEmpty() || x < -width() || x > 2 * width()) {
            continues = false;
            continue;
        }
        const QLineF span(x, m_axes.toY(range.high), x, m_axes.toY(range.low));
        if (isSparse) {
            if (continues)
                painter.drawLine(previous.p1(), span.p1());
            if (pixelsPerItem >= 8 || !continues)
                painter.drawEllipse(span.p1(), 2, 2);
        } else {
            // Each column reaches to the one before it, so a steep line has no gaps.
            const double top = continues ? std::min(span.y1(), previous.y2()) : span.y1();
            const double bottom = continues ? std::max(span.y2(), previous.y1()) : span.y2();
            const int left = qRound(xOf(double(first) + double(bucket) * step));
            const int right = qRound(xOf(double(first) + double(bucket + 1) * step));
            painter.fillRect(left, qRound(top), std::max(1, right - left), qRound(bottom) - qRound(top) + 1, color);
        }
        previous = span;
        continues = true;
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
}

void LineView::paintOverlays(QPainter &painter) const
{
    const uint64_t lanes = plane().lanes();
    const auto middleOf = [&](uint64_t position) { return xOf(double(uint64_t(position / lanes)) + 0.5); };
    const auto skip = uint64_t(std::max(1.0, 3 * m_count * double(lanes) / m_axes.area.width()));
    for (auto spot = std::ranges::lower_bound(spots(), Spot{uint64_t(m_first) * lanes});
         spot != spots().end() && middleOf(spot->position) <= m_axes.area.right();
         spot = std::lower_bound(spot + 1, spots().end(), Spot{spot->position + skip}))
        drawSpot(painter, {middleOf(spot->position) - 2, m_axes.area.bottom() - 8, 4, 8}, spot->kind);

    if (!current() || middleOf(*current()) < m_axes.area.left() || middleOf(*current()) > m_axes.area.right())
        return;
    const double x = middleOf(*current());
    painter.setPen(QPen(colors().text, 1, Qt::DashLine));
    painter.drawLine(QLineF(x, m_axes.area.top(), x, m_axes.area.bottom()));
    cells::Samples cell;
    plane().read(cell, *current(), 1);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colors().text, 2));
    painter.setBrush(colors().base);
    if (!std::isnan(cell.values[0]))
        painter.drawEllipse(QPointF(x, m_axes.toY(cell.values[0])), 4, 4);
}

void LineView::mousePressEvent(QMouseEvent *event)
{
    m_dragX = event->position().x();
    m_hasDragged = false;
}

void LineView::mouseMoveEvent(QMouseEvent *event)
{
    const double x = event->position().x();
    m_hasDragged |= std::abs(x - m_dragX) >= QApplication::startDragDistance();
    if (m_hasDragged) {
        showItems(m_first + itemAt(std::exchange(m_dragX, x)) - itemAt(x), m_count);
        emit placeChanged();
    }
}

void LineView::mouseReleaseEvent(QMouseEvent *event)
{
    if (!m_hasDragged && event->button() == Qt::LeftButton)
        pickAt(event->position());
}

void LineView::wheelEvent(QWheelEvent *event)
{
    zoomAt(std::exp2(event->angleDelta().y() / 240.0), itemAt(event->position().x()));
}

void LineView::keyPressEvent(QKeyEvent *event)
{
    const auto lanes = int64_t(plane().lanes());
    const int64_t page = int64_t(m_count) * lanes;
    int64_t to = current() ? int64_t(*current()) : int64_t(m_first) * lanes - lanes;
    switch (event->key()) {
    case Qt::Key_Left: to -= lanes; break;
    case Qt::Key_Right: to += lanes; break;
    case Qt::Key_Up: --to; break;
    case Qt::Key_Down: ++to; break;
    case Qt::Key_PageUp: to -= page; break;
    case Qt::Key_PageDown: to += page; break;
    case Qt::Key_Home: to = 0; break;
    case Qt::Key_End: to = int64_t(plane().size()); break;
    default: return PlaneView::keyPressEvent(event);
    }
    pick(std::clamp<int64_t>(to, 0, int64_t(plane().size()) - 1));
    reveal(*current());
    emit placeChanged();
}

} // namespace wg::ui
