#include "ui/welcome/Card.h"

#include "ui/common/Theme.h"

#include <QKeyEvent>
#include <QPainter>

namespace wg::ui {

Card::Card(const QIcon &icon, const QString &title, const QString &detail, QWidget *parent) : QAbstractButton(parent)
{
    setIcon(icon);
    setText(title);
    setDetail(detail);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void Card::setDetail(const QString &detail)
{
    setAccessibleDescription(detail);
    update();
}

QSize Card::sizeHint() const
{
    return {200, 2 * fontMetrics().height() + 26};
}

void Card::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(hasFocus() || underMouse() ? colors().accent : colors().border, hasFocus() ? 2 : 1));
    painter.setBrush(isDown() ? colors().selection : underMouse() ? colors().tint(colors().accent) : colors().raised);
    const double inset = hasFocus() ? 1 : 0.5;
    painter.drawRoundedRect(QRectF(rect()).adjusted(inset, inset, -inset, -inset), 6, 6);
    icon().paint(&painter, QRect(16, height() / 2 - 12, 24, 24));

    const auto drawLine = [&](const QString &line, int top, const QColor &color, bool isBold) {
        QFont lineFont = font();
        lineFont.setBold(isBold);
        painter.setFont(lineFont);
        painter.setPen(color);
        const QRect place(54, top, width() - 64, fontMetrics().height());
        painter.drawText(place, painter.fontMetrics().elidedText(line, Qt::ElideRight, place.width()));
    };
    drawLine(text(), height() / 2 - fontMetrics().height() - 1, colors().text, true);
    drawLine(accessibleDescription(), height() / 2 + 1, colors().mutedText, false);
}

void Card::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        click();
    else
        QAbstractButton::keyPressEvent(event);
}

} // namespace wg::ui
