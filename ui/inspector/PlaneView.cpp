#include "ui/inspector/PlaneView.h"

#include "ui/common/Theme.h"
#include "ui/common/Widgets.h"
#include "ui/inspector/CellText.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

namespace wg::ui {
namespace {

QString fetchedText(const cells::Plane &plane, uint64_t position, buffer::Notation notation,
                    const std::stop_token &stop)
{
    plane.fetch({position, 0, 1, 1}, stop);
    return CellText::describe(*plane.subject(), plane.cellAt(position), notation);
}

} // namespace

PlaneView::PlaneView()
{
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(120, 80);
    connect(&Theme::instance(), &Theme::changed, this, [this] { notify(Change::Look); });
}

void PlaneView::setContent(Content content)
{
    const bool isSameShape = hasContent() && content.overview && content.overview->plane().rows() == plane().rows() &&
                             content.overview->plane().columns() == plane().columns() &&
                             content.overview->plane().size() == plane().size();
    m_content = std::move(content);
    m_picking.cancel();
    m_hovering.cancel();
    if (!isSameShape) {
        m_selection.reset();
        m_current.reset();
        m_spots.clear();
    }
    fetchCurrent();
    notify(isSameShape ? Change::Values : Change::Shape);
}

void PlaneView::setLook(const Look &look)
{
    m_look = look;
    notify(Change::Look);
}

void PlaneView::setSpots(std::vector<Spot> spots)
{
    m_spots = std::move(spots);
    notify(Change::Overlay);
}

void PlaneView::setCurrent(std::optional<uint64_t> position)
{
    if (position == m_current)
        return;
    m_current = position;
    m_selection.reset();
    m_picking.cancel();
    fetchCurrent();
    notify(Change::Overlay);
}

void PlaneView::notify(Change change)
{
    if (hasContent())
        changed(change);
}

void PlaneView::changed(Change /*change*/)
{
    update();
}

void PlaneView::fetchCurrent()
{
    if (!hasContent() || !m_current)
        return m_fetchingCurrent.cancel();
    m_fetchingCurrent.start([shown = plane(), position = *m_current, notation = m_look.notation](
                                const std::stop_token &stop) { return fetchedText(shown, position, notation, stop); },
                            [this](const QString &text) {
                                setAccessibleDescription(text);
                                update();
                            },
                            plane().isAtHand(*m_current));
}

void PlaneView::showToolTip(QPointF point)
{
    const Search search = searchAt(point);
    if (!search)
        return QToolTip::hideText();
    m_hovering.start(
        [search, shown = plane(), notation = m_look.notation](const std::stop_token &stop) {
            const std::optional<uint64_t> position = search(stop);
            return position ? fetchedText(shown, *position, notation, stop) : QString();
        },
        [this, point](const QString &text) {
            QToolTip::showText(mapToGlobal(point.toPoint()), plainToolTip(text), this);
        },
        !plane().subject()->isRemote());
}

void PlaneView::pickAt(QPointF point, bool activates)
{
    const auto take = [this, activates](std::optional<uint64_t> position) {
        if (position && (!activates || position != m_current))
            pick(*position);
        if (position && activates)
            emit activated(*position);
    };
    if (const Search search = searchAt(point))
        m_picking.start(search, take, !plane().remote());
}

void PlaneView::pick(uint64_t position)
{
    m_current = position;
    m_picking.cancel();
    fetchCurrent();
    update();
    emit picked(position);
}

void PlaneView::select(std::optional<cells::Rect> rect)
{
    if (rect && rect->area() < 2)
        rect.reset();
    if (std::exchange(m_selection, rect) != rect) {
        update();
        emit selectionChanged();
    }
}

QFont PlaneView::scaleFont() const
{
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.88);
    return small;
}

void PlaneView::drawFocus(QPainter &painter) const
{
    if (!hasFocus() || !window()->testAttribute(Qt::WA_KeyboardFocusChange))
        return;
    painter.setClipping(false);
    painter.setPen(colors().accent);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(QRectF(rect()).adjusted(0.5, 0.5, -1, -1));
}

void PlaneView::drawProblem(QPainter &painter, const QString &problem) const
{
    if (problem.isEmpty())
        return;
    constexpr int flags = Qt::AlignCenter | Qt::TextWordWrap;
    painter.setClipping(false);
    painter.setFont(font());
    const QRect box = painter.boundingRect(rect().adjusted(24, 0, -24, 0), flags, problem);
    painter.setPen(colors().border);
    painter.setBrush(colors().raised);
    painter.drawRect(box.adjusted(-10, -8, 10, 8));
    painter.setPen(colors().text);
    painter.drawText(box, flags, problem);
}

bool PlaneView::event(QEvent *event)
{
    if (event->type() == QEvent::Leave)
        m_hovering.cancel();
    if (event->type() != QEvent::ToolTip || !hasContent())
        return QWidget::event(event);
    showToolTip(static_cast<QHelpEvent *>(event)->pos());
    return true;
}

void PlaneView::keyPressEvent(QKeyEvent *event)
{
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && m_current)
        emit activated(*m_current);
    else
        QWidget::keyPressEvent(event);
}

} // namespace wg::ui
