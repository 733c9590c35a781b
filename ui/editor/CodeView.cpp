#include "ui/editor/CodeView.h"

#include "ui/common/Theme.h"

#include <QIcon>

namespace wg::ui {

CodeView::CodeView(QWidget *parent) : QsciScintilla(parent)
{
    setFrameShape(QFrame::NoFrame);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setExtraAscent(2);
    setExtraDescent(1);
    setCaretWidth(2);
    send(SCI_SETBUFFEREDDRAW, false); // Qt buffers already, and Scintilla's buffer is blurred at fractional scales.
    send(SCI_SETLAYOUTCACHE, SC_CACHE_PAGE);
    send(SCI_SETMARGINLEFT, 0, 4);
    markerDefine(Background, LinkedLineMarker);
    connect(&Theme::instance(), &Theme::changed, this, [this] { applyTheme(); });
}

long CodeView::send(unsigned message, long first, long second) const
{
    return SendScintilla(message, static_cast<unsigned long>(first), second);
}

long CodeView::send(unsigned message, long first, const QColor &color) const
{
    return SendScintilla(message, static_cast<unsigned long>(first), color);
}

long CodeView::send(unsigned message, long first, std::string_view text) const
{
    return SendScintilla(message, uintptr_t(first), std::string(text).c_str());
}

std::string_view CodeView::allText() const
{
    return {static_cast<const char *>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)), size_t(length())};
}

std::string_view CodeView::lineText(long line) const
{
    return allText().substr(startOf(line), endOf(line) - startOf(line));
}

void CodeView::fillIndicator(Indicator indicator, long from, long to) const
{
    send(SCI_SETINDICATORCURRENT, indicator);
    send(SCI_INDICATORFILLRANGE, from, to - from);
}

void CodeView::clearIndicator(Indicator indicator, long from, long to) const
{
    send(SCI_SETINDICATORCURRENT, indicator);
    send(SCI_INDICATORCLEARRANGE, from, (to < 0 ? length() : to) - from);
}

void CodeView::ensureStyled(long position) const
{
    if (const long styled = send(SCI_GETENDSTYLED); styled <= position)
        send(SCI_COLOURISE, startOf(lineOf(styled)), endOf(lineOf(position)));
}

void CodeView::reveal(long line) const
{
    send(SCI_ENSUREVISIBLE, line);
    const long row = send(SCI_VISIBLEFROMDOCLINE, line);
    const long top = send(SCI_GETFIRSTVISIBLELINE);
    const long rows = send(SCI_LINESONSCREEN);
    if (row < top || row + send(SCI_ANNOTATIONGETLINES, line) >= top + rows)
        send(SCI_SETFIRSTVISIBLELINE, std::max(0L, row - rows / 3));
}

void CodeView::applyTheme()
{
    const Colors &c = colors();
    const QFont font = codeFont();
    send(SCI_STYLESETFONT, STYLE_DEFAULT, font.family().toStdString());
    send(SCI_STYLESETSIZEFRACTIONAL, STYLE_DEFAULT, qRound(font.pointSizeF() * int(SC_FONT_SIZE_MULTIPLIER)));
    send(SCI_STYLESETFORE, STYLE_DEFAULT, c.text);
    send(SCI_STYLESETBACK, STYLE_DEFAULT, c.base);
    send(SCI_STYLECLEARALL);
    send(SCI_STYLESETFORE, STYLE_LINENUMBER, c.mutedText);
    send(SCI_STYLESETBACK, STYLE_LINENUMBER, c.base);
    setCaretForegroundColor(c.text);
    // An opaque one would hide the lines that markers light up.
    setCaretLineBackgroundColor(QColor(c.text.red(), c.text.green(), c.text.blue(), 12));
    setSelectionBackgroundColor(c.selection);
    resetSelectionForegroundColor();
    setMarkerBackgroundColor(c.tint(c.accent, 0.14), LinkedLineMarker);
}

void CodeView::defineMarker(int marker, const QIcon &picture, int size)
{
    const QImage image = picture.pixmap(QSize(size, size), devicePixelRatio()).toImage();
    send(SCI_RGBAIMAGESETWIDTH, image.width());
    send(SCI_RGBAIMAGESETHEIGHT, image.height());
    send(SCI_RGBAIMAGESETSCALE, qRound(100 * image.devicePixelRatio()));
    SendScintilla(SCI_MARKERDEFINERGBAIMAGE, static_cast<unsigned long>(marker), image);
}

} // namespace wg::ui
