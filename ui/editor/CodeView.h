#pragma once

#include <Qsci/qsciscintilla.h>

#include <string_view>

namespace wg::ui {

/// Scintilla in the theme's colours. Its own lines count from 0, and positions are in bytes.
class CodeView : public QsciScintilla
{
    Q_OBJECT

public:
    /// Styles that no lexer uses.
    enum Style { ErrorStyle = 40, WarningStyle, NoteStyle, StaleStyle, CountStyle, WasteStyle };
    /// Added to a note's style, it gives that of the code in it.
    static constexpr int codeInNote = 16;
    enum Indicator { ErrorSquiggle = 8, WarningSquiggle, DirectiveText, DirectiveKeyword, FindMatch, Occurrence = 20 };
    enum Marker {
        NoteMarker,
        WarningMarker,
        ErrorMarker,
        LinkedLineMarker,
        RivalLineMarker,
        StepLineMarker,
        BreakpointMarker,
        ConditionMarker,
        RivalMarker,
        StepMarker
    };
    enum Margin { MarkMargin, LineNumberMargin, FoldMargin, CountMargin };

    explicit CodeView(QWidget *parent = nullptr);

    long send(unsigned message, long first = 0, long second = 0) const;
    long send(unsigned message, long first, const QColor &color) const;
    long send(unsigned message, long first, std::string_view text) const;

    /// Valid until the next edit.
    std::string_view allText() const;
    std::string_view lineText(long line) const;
    long caret() const { return send(SCI_GETCURRENTPOS); }
    long lineOf(long position) const { return send(SCI_LINEFROMPOSITION, position); }
    long startOf(long line) const { return send(SCI_POSITIONFROMLINE, line); }
    long endOf(long line) const { return send(SCI_GETLINEENDPOSITION, line); }

    void fillIndicator(Indicator indicator, long from, long to) const;
    void clearIndicator(Indicator indicator, long from = 0, long to = -1) const;
    /// Scintilla styles only what it has had to paint.
    void ensureStyled(long position) const;
    /// Unfolds the line and, if it is out of sight, scrolls it to the middle.
    void reveal(long line) const;
    /// A marker that stays sharp on a HiDPI screen.
    void defineMarker(int marker, const QIcon &picture, int size);
    /// Sets every colour and font. Call it once the view is constructed; it then follows the theme.
    virtual void applyTheme();
};

} // namespace wg::ui
