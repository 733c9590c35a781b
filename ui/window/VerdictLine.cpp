#include "ui/window/VerdictLine.h"

#include "ui/common/Icons.h"

#include "ui/common/Message.h"

#include <QPainter>

#include <numeric>

namespace wg::ui {

namespace {

/// One that does not fit is drawn in a single font, and loses its middle.
void drawMessageLine(QPainter &painter, QRect area, const QString &message)
{
    const QFont prose = painter.font();
    const auto fontOf = [&](const MessagePiece &piece) { return piece.isCode ? codeFont() : prose; };
    const auto widthOf = [&](const MessagePiece &piece) {
        return QFontMetrics(fontOf(piece)).horizontalAdvance(piece.text);
    };
    QList<MessagePiece> pieces = messagePieces(message);
    if (std::transform_reduce(pieces.begin(), pieces.end(), 0, std::plus(), widthOf) > area.width())
        pieces = {{painter.fontMetrics().elidedText(messageText(message), Qt::ElideMiddle, area.width())}};
    for (const MessagePiece &piece : std::as_const(pieces)) {
        painter.setFont(fontOf(piece));
        painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine, piece.text);
        area.setLeft(area.left() + widthOf(piece));
    }
}

} // namespace

VerdictLine::VerdictLine(QWidget *parent) : QWidget(parent)
{
    setFixedHeight(fontMetrics().height() + 14);
}

void VerdictLine::setVerdict(const Verdict &verdict)
{
    m_verdict = verdict;
    setAccessibleName(messageText(verdict.text));
    setToolTip(messageToolTip(verdict.text));
    update();
}

void VerdictLine::setAside(const QString &text)
{
    m_aside = text;
    update();
}

void VerdictLine::paintEvent(QPaintEvent * /*event*/)
{
    struct Look {
        const char *icon;
        QColor Colors::*color;
    };
    constexpr Look looks[] = {
        {"info", &Colors::mutedText}, {"clock", &Colors::accent}, {"ok", &Colors::good}, {"error", &Colors::error}};
    const Look &look = looks[size_t(m_verdict.tone)];
    const Colors &c = colors();

    QPainter painter(this);
    painter.fillRect(rect(), m_verdict.tone == Verdict::Tone::Idle ? c.window : c.tint(c.*look.color, 0.14));
    painter.fillRect(0, 0, width(), 1, c.border);
    painter.fillRect(0, 0, int(width() * m_verdict.fraction.value_or(0)), 3, c.accent);
    icon(look.icon, look.color).paint(&painter, 10, height() / 2 - 8, 16, 16);

    QRect area = rect().adjusted(34, 1, -12, 0);
    painter.setPen(c.mutedText);
    painter.drawText(area, Qt::AlignRight | Qt::AlignVCenter, m_aside);
    area.adjust(0, 0, -fontMetrics().horizontalAdvance(m_aside) - 20, 0);
    painter.setPen(c.text);
    drawMessageLine(painter, area, m_verdict.text);
}

} // namespace wg::ui
