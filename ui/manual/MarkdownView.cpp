#include "ui/manual/MarkdownView.h"

#include "ui/common/Theme.h"

#include <QAbstractTextDocumentLayout>
#include <QDir>
#include <QPainter>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

namespace wg::ui {
namespace {

/// Longer lines are hard to read.
constexpr int maxTextWidth = 980;
constexpr int margin = 10;

bool isCode(const QTextBlock &block)
{
    return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
}

void styleBlock(const QTextBlock &block)
{
    QTextCursor cursor(block);
    QTextBlockFormat format;
    const auto space = [&format](int above, int below) {
        format.setTopMargin(above);
        format.setBottomMargin(below);
    };
    if (isCode(block)) {
        format.setBackground(colors().window);
        format.setNonBreakableLines(false);
        space(0, isCode(block.next()) ? 0 : 10);
    } else if (block.blockFormat().headingLevel() > 0) {
        space(block.position() == 0 ? 0 : 18, 6);
    } else if (cursor.currentTable()) {
        space(0, 0);
    } else {
        space(0, block.textList() && block.next().textList() ? 4 : 10);
    }
    if (!isCode(block))
        format.setLineHeight(2, QTextBlockFormat::LineDistanceHeight);
    cursor.mergeBlockFormat(format);
}

void styleText(const QTextBlock &block)
{
    const QFont code = codeFont();
    for (const QTextLayout::FormatRange &range : block.textFormats()) {
        QTextCharFormat format;
        if (isCode(block) || range.format.fontFixedPitch() || range.format.hasProperty(QTextFormat::FontFamilies)) {
            format.setFont(code, QTextCharFormat::FontPropertiesSpecifiedOnly);
            if (!isCode(block))
                format.setForeground(colors().builtin);
        }
        if (range.format.isAnchor())
            format.setForeground(colors().accent);
        if (const int level = block.blockFormat().headingLevel(); level > 0)
            format.setProperty(QTextFormat::FontSizeAdjustment, std::max(0, 3 - level));
        QTextCursor cursor(block);
        cursor.setPosition(block.position() + range.start);
        cursor.setPosition(cursor.position() + range.length, QTextCursor::KeepAnchor);
        cursor.mergeCharFormat(format);
    }
}

void styleTable(QTextTable &table)
{
    QTextTableFormat format = table.format();
    format.setBorderCollapse(true);
    format.setBorder(1);
    format.setBorderBrush(colors().border);
    format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
    format.setCellSpacing(0);
    format.setCellPadding(5);
    format.setBottomMargin(12);
    table.setFormat(format);
    for (int column = 0; column < table.columns(); ++column) {
        QTextCharFormat heading = table.cellAt(0, column).format();
        heading.setBackground(colors().window);
        table.cellAt(0, column).setFormat(heading);
    }
}

} // namespace

MarkdownView::MarkdownView(QWidget *parent) : QTextBrowser(parent)
{
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    document()->setUndoRedoEnabled(false);
    document()->setIndentWidth(20);
    connect(&Theme::instance(), &Theme::changed, this, [this] {
        const int position = verticalScrollBar()->value();
        render();
        verticalScrollBar()->setValue(position);
    });
}

void MarkdownView::showMarkdown(const QString &markdown, const QString &folder)
{
    m_markdown = markdown;
    m_folder = folder;
    render();
    moveCursor(QTextCursor::Start);
    verticalScrollBar()->setValue(0);
}

void MarkdownView::goToHeading(const QString &anchor)
{
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() == 0 || anchorOf(block.text()) != anchor)
            continue;
        setTextCursor(QTextCursor(block));
        const int top = int(document()->documentLayout()->blockBoundingRect(block).top());
        return verticalScrollBar()->setValue(top - margin);
    }
}

void MarkdownView::highlight(const QStringList &words)
{
    QTextCharFormat lit;
    lit.setBackground(colors().tint(colors().series[1], 0.4));
    QList<ExtraSelection> places;
    for (const QString &word : words) {
        for (QTextCursor at = document()->find(word); !at.isNull(); at = document()->find(word, at))
            places << ExtraSelection{at, lit};
    }
    setExtraSelections(places);
    if (QTextCursor first = document()->find(words.value(0), textCursor()); !first.isNull()) {
        first.clearSelection();
        setTextCursor(first);
    }
}

void MarkdownView::resizeEvent(QResizeEvent *event)
{
    QTextBrowser::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        fitToWidth();
}

void MarkdownView::render()
{
    setExtraSelections({});
    readMarkdown(*document(), m_markdown);
    m_pictures.clear();
    QTextCursor edit(document());
    edit.beginEditBlock();
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        styleBlock(block);
        styleText(block);
        for (const QTextLayout::FormatRange &range : block.textFormats()) {
            // With a palette, a picture would be dithered when it is scaled.
            if (const QString name = range.format.toImageFormat().name(); !name.isEmpty())
                m_pictures.insert(name, QImage(QDir(m_folder).filePath(name)).convertToFormat(QImage::Format_RGB32));
        }
    }
    for (QTextFrame *frame : document()->rootFrame()->childFrames()) {
        if (auto *table = qobject_cast<QTextTable *>(frame))
            styleTable(*table);
    }
    edit.endEditBlock();
    fitToWidth();
}

void MarkdownView::fitToWidth()
{
    const int side = std::max(margin, (viewport()->width() - maxTextWidth) / 2);
    QTextFrameFormat page = document()->rootFrame()->frameFormat();
    page.setMargin(margin);
    page.setLeftMargin(side);
    page.setRightMargin(side);
    document()->rootFrame()->setFrameFormat(page);

    // The text layout would scale them without smoothing.
    const double room = std::max(100, viewport()->width() - 2 * side - 4);
    for (auto picture = m_pictures.cbegin(); picture != m_pictures.cend(); ++picture) {
        const double width = std::min<double>(picture->width(), room);
        QImage fitted = picture->scaledToWidth(int(width * devicePixelRatio()), Qt::SmoothTransformation);
        QPainter frame(&fitted);
        frame.setPen(colors().mutedText);
        frame.drawRect(fitted.rect().adjusted(0, 0, -1, -1));
        frame.end();
        fitted.setDevicePixelRatio(devicePixelRatio());
        document()->addResource(QTextDocument::ImageResource, QUrl(picture.key()), fitted);
    }
    document()->markContentsDirty(0, document()->characterCount());
    document()->size(); // Lays all of it out now, so that the scroll bar has its range.
}

void readMarkdown(QTextDocument &document, const QString &markdown)
{
    document.setMarkdown(markdown, {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
}

QString anchorOf(const QString &heading)
{
    static const QRegularExpression punctuation("[^\\w -]", QRegularExpression::UseUnicodePropertiesOption);
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

} // namespace wg::ui
