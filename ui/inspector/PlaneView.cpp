#include "ui/inspector/PlaneView.h"

#include "ui/common/Theme.h"
#include "ui/common/Widgets.h"
#include "ui/inspector/CellText.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

namespace wg::ui {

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
    if (!isSameShape) {
        m_selection.reset();
        m_current.reset();
        m_spots.clear();
    }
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

void PlaneView::pick(uint64_t position)
{
    m_current = position;
    setAccessibleDescription(CellText::describe(*plane().subject(), plane().cellAt(position), m_look.notation));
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
    if (event->type() != QEvent::ToolTip || !hasContent())
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    QToolTip::showText(help->globalPos(), plainToolTip(describe(help->pos())), this);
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
