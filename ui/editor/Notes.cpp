#include "ui/editor/Notes.h"

#include "ui/common/Message.h"
#include "ui/common/Theme.h"

#include <QTextLayout>

namespace wg::ui {

void showNote(CodeView &view, long line, const LineNote &note)
{
    const double points = std::max(2.0, codeFont().pointSizeF() + double(view.send(CodeView::SCI_GETZOOM)));
    QFont font = view.font();
    font.setPointSizeF(points);
    QTextCharFormat code;
    code.setFont(codeFont());
    code.setFontPointSize(points);

    QString plain;
    std::string styleAt; // For each QChar.
    QList<QTextLayout::FormatRange> formats;
    for (const MessagePiece &piece : messagePieces(note.message)) {
        if (piece.isCode)
            formats.append({int(plain.size()), int(piece.text.size()), code});
        plain += piece.text;
        styleAt.append(piece.text.size(), char(note.style + (piece.isCode ? CodeView::codeInNote : 0)));
    }

    QString text;
    std::string styles; // For each byte of its UTF-8.
    const auto append = [&](const QString &part, int style) {
        text += part;
        styles.append(part.toUtf8().size(), char(style));
    };
    const long left =
        view.send(CodeView::SCI_POINTXFROMPOSITION, 0, view.send(CodeView::SCI_GETLINEINDENTPOSITION, line)) +
        view.send(CodeView::SCI_GETXOFFSET);
    QTextLayout layout(plain.replace('\n', QChar::LineSeparator), font);
    layout.setFormats(formats);
    layout.beginLayout();
    for (QTextLine row = layout.createLine(); row.isValid(); row = layout.createLine()) {
        if (row.lineNumber() == note.maxRows) {
            append(QStringLiteral(" …"), note.style);
            break;
        }
        row.setLineWidth(double(std::max(200L, view.viewport()->width() - left - 40)));
        size_t end = row.textStart() + row.textLength();
        while (end > size_t(row.textStart()) && plain[qsizetype(end) - 1].isSpace())
            --end;
        append(text.isEmpty() ? " " : " \n ", note.style);
        for (size_t from = row.textStart(), to = 0; from < end; from = to) {
            to = std::min(styleAt.find_first_not_of(styleAt[from], from), end);
            append(plain.mid(qsizetype(from), qsizetype(to - from)), styleAt[from]);
        }
    }
    layout.endLayout();
    append(note.footer.isEmpty() ? " " : " \n " + note.footer + ' ', note.style);

    view.annotate(int(line), text, note.style);
    if (!formats.isEmpty())
        view.send(CodeView::SCI_ANNOTATIONSETSTYLES, line, styles);
}

} // namespace wg::ui
