#include "ui/common/FlowLayout.h"

namespace wg::ui {

FlowLayout::FlowLayout(QWidget *parent) : QLayout(parent)
{
    setContentsMargins(0, 0, 0, 0);
    QLayout::setSpacing(4);
}

FlowLayout::~FlowLayout()
{
    qDeleteAll(m_items);
}

QSize FlowLayout::minimumSize() const
{
    QSize size(0, 0);
    for (const QLayoutItem *item : m_items)
        size = size.expandedTo(item->minimumSize());
    return size.grownBy(contentsMargins());
}

void FlowLayout::setGeometry(const QRect &rect)
{
    QLayout::setGeometry(rect);
    arrange(rect, true);
}

int FlowLayout::arrange(const QRect &rect, bool moves) const
{
    const QRect inner = rect.marginsRemoved(contentsMargins());
    int lineHeight = 0;
    for (const QLayoutItem *item : m_items)
        lineHeight = std::max(lineHeight, item->sizeHint().height());

    QPoint at = inner.topLeft();
    for (QLayoutItem *item : m_items) {
        if (item->isEmpty())
            continue;
        const QSize size = item->sizeHint().boundedTo({inner.width(), lineHeight});
        if (at.x() > inner.left() && at.x() + size.width() > inner.right() + 1)
            at = {inner.left(), at.y() + lineHeight + spacing()};
        if (moves)
            item->setGeometry({at + QPoint(0, (lineHeight - size.height()) / 2), size});
        at.rx() += size.width() + spacing();
    }
    return at.y() + lineHeight + contentsMargins().bottom() - rect.top();
}

} // namespace wg::ui
