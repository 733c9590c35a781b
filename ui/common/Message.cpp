#include "ui/common/Message.h"

#include "ui/common/Theme.h"

#include <QLabel>
#include <QRegularExpression>

namespace wg::ui {

QList<MessagePiece> messagePieces(const QString &message)
{
    static const QRegularExpression code(QStringLiteral("`([^`\n]+)`"));
    QList<MessagePiece> pieces;
    qsizetype from = 0;
    for (const QRegularExpressionMatch &match : code.globalMatch(message)) {
        pieces << MessagePiece{message.mid(from, match.capturedStart() - from)}
               << MessagePiece{match.captured(1), true};
        from = match.capturedEnd();
    }
    return pieces << MessagePiece{message.mid(from)};
}

QString messageText(const QString &message)
{
    QString text;
    for (const MessagePiece &piece : messagePieces(message))
        text += piece.text;
    return text;
}

QString messageHtml(const QString &message)
{
    // A translucent grey suits both themes. An exported report is read where the font may be missing.
    static const QString code =
        QStringLiteral("<span style=\"font-family: '%1', monospace; background-color: rgba(128, 128, 128, 15%)\">")
            .arg(codeFont().family().toHtmlEscaped());
    QString html;
    for (const MessagePiece &piece : messagePieces(message))
        html += piece.isCode ? code + piece.text.toHtmlEscaped() + "</span>" : piece.text.toHtmlEscaped();
    return "<span style=\"white-space: pre-wrap\">" + html.replace('\n', "<br>") + "</span>";
}

QString messageToolTip(const QString &message)
{
    return message.isEmpty() ? message : messageHtml(message);
}

void setMessage(QLabel *label, const QString &message)
{
    const bool hasCode = messagePieces(message).size() > 1;
    label->clear(); // The old text must never be read in the new format.
    label->setTextFormat(hasCode ? Qt::RichText : Qt::PlainText);
    label->setText(hasCode ? messageHtml(message) : message);
}

} // namespace wg::ui
