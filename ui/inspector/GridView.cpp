#include "ui/inspector/GridView.h"

#include "ui/common/Theme.h"
#include "ui/inspector/CellText.h"

#include <QApplication>
#include <QMouseEvent>

namespace wg::ui {

GridView::GridView(Mode mode) : m_mode(mode)
{
    setAccessibleName(mode == Mode::Image ? tr("Image") : mode == Mode::HeatMap ? tr("Heat map") : tr("Preview"));
    setAccessibleDescription(tr("The arrow keys move between cells, and with Shift select. Plus and minus zoom."));
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void GridView::changed(Change change)
{
    if (change != Change::Overlay) {
        cells::Shading shading = shadingFor(*content().overview, look().colorMap, look().range, m_mode == Mode::Image);
        shading.usesAlpha = look().usesAlpha;
        if (m_mode == Mode::Preview)
            shading.ramp =
                cells::makeRamp({colors().tint(colors().text, 0.08).rgb(), colors().tint(colors().text, 0.4).rgb()});
        if (change != Change::Look || shading != m_shading)
            m_tiles.clear();
        m_shading = shading;
        arrange();
    }
    if (change == Change::Shape)
        m_camera.look({}, 0);
    update();
}

void GridView::arrange()
{
    const QFontMetrics metrics(scaleFont());
    const int left = metrics.horizontalAdvance(CellText::rowLabel(plane(), plane().rows() - 1)) + 12;
    m_camera.setArea(
        QRectF(rect()).adjusted(left, metrics.height() + 5, -8, m_mode == Mode::Preview ? -6 : -metrics.height() - 12));

    const QSizeF squares(double(uint64_t(plane().columns() / cellsPerSquare())), double(plane().rows()));
    const cells::Shift coarsest = content().overview->shift(64);
    const auto least = [](double side, int shift) {
        return std::max(std::ldexp(1.0, -shift), std::min(12.0, cells::Overview::thinnest / side));
    };
    // An image keeps its proportions unless that would make it a line.
    const bool isThin = std::max(squares.width(), squares.height()) > 8 * std::min(squares.width(), squares.height());
    m_camera.setGrid(squares, isThin ? QSizeF(least(squares.width(), coarsest.x), least(squares.height(), coarsest.y))
                                     : QSizeF(0, 0));
}

void GridView::resizeEvent(QResizeEvent * /*event*/)
{
    if (hasContent())
        arrange();
}

QRectF GridView::rectOf(uint64_t position) const
{
    const uint64_t column = position % plane().columns() / cellsPerSquare();
    const uint64_t row = position / plane().columns();
    return m_camera.toPixels({double(column), double(row), 1, 1});
}

uint64_t GridView::nearestCell(QPointF point) const
{
    const cells::Rect square = m_camera.squaresIn({point, point});
    return square.y * plane().columns() + square.x * cellsPerSquare();
}

PlaneView::Search GridView::searchAt(QPointF point) const
{
    constexpr double reach = glyphSide / 2.0;
    if (!m_camera.picture().adjusted(-1, -1, 1, 1).contains(point))
        return {};
    const uint8_t wanted = look().shownMarks & content().overview->counts().present();
    const bool isTiny = m_camera.scale() < reach;
    const QPointF margin = isTiny ? QPointF(reach, reach) : QPointF();
    cells::Rect near = m_camera.squaresIn({point - margin, point + margin});
    near.x *= cellsPerSquare();
    near.width *= cellsPerSquare();
    return [shown = plane(), hit = nearestCell(point), wanted, near](const std::stop_token &stop) {
        const bool seeksMark = wanted && near.area() > 1 && near.area() <= 1 << 22 && !(shown.marksAt(hit) & wanted);
        if (const auto marked = seeksMark ? cells::nearestMark(shown, wanted, near, stop) : std::nullopt)
            return marked;
        return hit < shown.size() ? std::optional(hit) : std::nullopt;
    };
}

void GridView::reveal(uint64_t position)
{
    const QRectF cell = rectOf(position);
    if (!m_camera.area().adjusted(-1, -1, 1, 1).contains(cell))
        m_camera.pan(m_camera.area().center() - cell.center());
    update();
}

void GridView::zoom(double factor)
{
    const bool hasAnchor = current() && m_camera.area().contains(rectOf(*current()).center());
    m_camera.zoom(factor, hasAnchor ? rectOf(*current()).center() : m_camera.area().center());
    if (hasAnchor)
        reveal(*current());
    moved();
}

Place GridView::place() const
{
    const QSizeF squares = m_camera.squares();
    return {Place::Kind::Grid,
            {m_camera.centre().x() / squares.width(), m_camera.centre().y() / squares.height()},
            m_camera.fits() ? 0 : m_camera.scale()};
}

void GridView::setPlace(const Place &place)
{
    if (place.kind != Place::Kind::Grid && place.kind != Place::Kind::Table)
        return;
    const QSizeF squares = m_camera.squares();
    m_camera.look({place.centre.x() * squares.width(), place.centre.y() * squares.height()},
                  place.kind == Place::Kind::Grid ? place.scale : m_camera.scale());
    update();
}

void GridView::moved()
{
    update();
    emit placeChanged();
}

void GridView::selectBetween(uint64_t first, uint64_t second)
{
    const uint64_t columns = plane().columns();
    const auto [left, right] = std::minmax({first % columns / cellsPerSquare(), second % columns / cellsPerSquare()});
    const auto [top, bottom] = std::minmax({first / columns, second / columns});
    select(cells::Rect{left * cellsPerSquare(), top, (right - left + 1) * cellsPerSquare(), bottom - top + 1});
}

void GridView::mousePressEvent(QMouseEvent *event)
{
    if (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton)
        return;
    m_dragPoint = event->position();
    m_drag = event->modifiers() & Qt::ShiftModifier ? Drag::Select : Drag::Click;
    if (m_drag == Drag::Select)
        m_anchor = nearestCell(m_dragPoint);
}

void GridView::mouseMoveEvent(QMouseEvent *event)
{
    if (m_drag == Drag::Click &&
        (event->position() - m_dragPoint).manhattanLength() >= QApplication::startDragDistance()) {
        // With everything in view there is nowhere to pan to.
        m_drag = m_camera.fits() ? Drag::Select : Drag::Pan;
        m_anchor = nearestCell(m_dragPoint);
        setCursor(m_drag == Drag::Pan ? Qt::ClosedHandCursor : Qt::CrossCursor);
    }
    if (m_drag == Drag::Pan) {
        m_camera.pan(event->position() - std::exchange(m_dragPoint, event->position()));
        moved();
    } else if (m_drag == Drag::Select) {
        selectBetween(m_anchor, nearestCell(event->position()));
    }
}

void GridView::mouseReleaseEvent(QMouseEvent *event)
{
    unsetCursor();
    const Drag drag = std::exchange(m_drag, Drag::None);
    if (drag == Drag::Select && event->position() == m_dragPoint && current()) {
        selectBetween(*current(), m_anchor);
    } else if (drag == Drag::Click) {
        select({});
        pickAt(event->position());
    }
}

void GridView::mouseDoubleClickEvent(QMouseEvent *event)
{
    if (event->button() == Qt::LeftButton)
        pickAt(event->position(), true);
}

void GridView::wheelEvent(QWheelEvent *event)
{
    m_camera.zoom(std::exp2(event->angleDelta().y() / 240.0), event->position());
    moved();
}

void GridView::keyPressEvent(QKeyEvent *event)
{
    if (event->matches(QKeySequence::SelectAll))
        return select(cells::Rect{0, 0, plane().columns(), plane().rows()});
    if (event->key() == Qt::Key_Escape && selection())
        return select({});

    const auto columns = int64_t(plane().columns());
    const auto step = int64_t(cellsPerSquare());
    const auto page = int64_t(m_camera.squaresIn(m_camera.area()).height);
    const uint64_t from = current().value_or(nearestCell(m_camera.area().topLeft()));
    const bool isFar = event->modifiers() & Qt::ControlModifier;
    int64_t x = int64_t(from) % columns;
    int64_t y = int64_t(from) / columns;
    switch (event->key()) {
    case Qt::Key_Left: x -= step; break;
    case Qt::Key_Right: x += step; break;
    case Qt::Key_Up: --y; break;
    case Qt::Key_Down: ++y; break;
    case Qt::Key_PageUp: y -= page; break;
    case Qt::Key_PageDown: y += page; break;
    case Qt::Key_Home: std::tie(x, y) = std::pair(0, isFar ? 0 : y); break;
    case Qt::Key_End: std::tie(x, y) = std::pair(columns, isFar ? int64_t(plane().rows()) : y); break;
    default: return PlaneView::keyPressEvent(event);
    }
    const auto clamped = uint64_t(std::clamp<int64_t>(y, 0, int64_t(plane().rows()) - 1) * columns +
                                  std::clamp<int64_t>(x, 0, columns - 1));
    const bool isFirstKey = !current() && event->key() != Qt::Key_End && event->key() != Qt::Key_Home;
    const uint64_t to = isFirstKey ? from : std::min(clamped, plane().size() - 1);
    if (!selection())
        m_anchor = from;
    reveal(to);
    pick(to);
    if (event->modifiers() & Qt::ShiftModifier)
        selectBetween(m_anchor, to);
    else
        select({});
    moved();
}

} // namespace wg::ui
