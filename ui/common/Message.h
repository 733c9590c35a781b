#pragma once

#include <QList>
#include <QString>

class QLabel;

namespace wg::ui {

// A message is plain text in which a pair of backticks on one line encloses code. Nothing else in it is markup.

struct MessagePiece {
    QString text;
    bool isCode = false;
};

QList<MessagePiece> messagePieces(const QString &message);
/// Without the backticks, for where there is only one font.
QString messageText(const QString &message);
QString messageHtml(const QString &message);
/// Empty for an empty message, which hides a tool tip.
QString messageToolTip(const QString &message);
void setMessage(QLabel *label, const QString &message);

} // namespace wg::ui
