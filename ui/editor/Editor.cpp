#include "ui/editor/Editor.h"

#include "ui/common/Icons.h"
#include "ui/document/Document.h"
#include "ui/editor/Assist.h"
#include "ui/editor/Assistant.h"
#include "ui/editor/Highlighting.h"
#include "ui/editor/Notes.h"
#include "ui/editor/Occurrences.h"
#include "ui/editor/ScrollMarks.h"
#include "ui/editor/Typing.h"
#include "ui/editor/UndoScroll.h"

#include <QDragEnterEvent>
#include <QMimeData>

#include <Qsci/qscicommandset.h>

#include <map>

namespace wg::ui {
namespace {

/// More than this under one line would push the code off the screen. The problem list has the rest.
constexpr int maxNoteRows = 6;
constexpr int maxStaleNoteRows = 1;

} // namespace

Editor::Editor(Document &document, QWidget *parent)
    : CodeView(parent), m_document(document), m_assistant(new Assistant(*this)), m_scrollMarks(new ScrollMarks(*this))
{
    document.attach(*this);
    setAccessibleName(tr("Source code"));
    highlightCuda(*this);
    markOccurrences(*this);
    keepScrollOnUndo(*this);

    setTabWidth(4);
    setIndentationWidth(4);
    setIndentationsUseTabs(allText().find("\n\t") != std::string_view::npos);
    setBackspaceUnindents(true);
    setBraceMatching(SloppyBraceMatch);
    setCaretLineVisible(true);
    setWrapIndentMode(WrapIndentIndented);
    setAnnotationDisplay(AnnotationIndented);
    send(SCI_SETENDATLASTLINE, false); // So that notes can come and go without moving the caret's line.
    send(SCI_SETMULTIPLESELECTION, true);
    send(SCI_SETADDITIONALSELECTIONTYPING, true);

    setMarginType(MarkMargin, SymbolMargin);
    setMarginMarkerMask(MarkMargin, 1 << NoteMarker | 1 << WarningMarker | 1 << ErrorMarker);
    setMarginWidth(MarkMargin, 20);
    setMarginType(LineNumberMargin, NumberMargin);
    setMarginMarkerMask(LineNumberMargin, 0);
    setFolding(PlainFoldStyle, FoldMargin);

    // Scintilla's own uses of these keys would hide the window's shortcuts, or change text by surprise.
    for (const QKeyCombination key :
         {Qt::CTRL | Qt::Key_Slash, Qt::CTRL | Qt::Key_L, Qt::CTRL | Qt::Key_T, Qt::CTRL | Qt::Key_U,
          Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Minus, Qt::CTRL | Qt::SHIFT | Qt::Key_L}) {
        if (QsciCommand *command = standardCommands()->boundTo(key.toCombined()))
            command->setKey(0);
    }
    standardCommands()->find(QsciCommand::MoveSelectedLinesUp)->setKey((Qt::ALT | Qt::Key_Up).toCombined());
    standardCommands()->find(QsciCommand::MoveSelectedLinesDown)->setKey((Qt::ALT | Qt::Key_Down).toCombined());

    connect(this, &Editor::SCN_CHARADDED, this, [this](int typed) { indentAfter(*this, typed); });
    connect(this, &Editor::linesChanged, this, &Editor::fitMargins);
    connect(this, &Editor::SCN_ZOOM, this, [this] {
        fitMargins();
        drawProblems();
    });
    connect(&document, &Document::linesMoved, this, [this](int line, int distance) {
        for (Problem &problem : m_problems)
            problem.moveLines(line, distance);
    });
    Editor::applyTheme();
}

void Editor::goTo(int line, int column)
{
    send(SCI_GOTOPOS, rangeOf(line, column).first);
    send(SCI_CHOOSECARETX);
    reveal(lineOf(caret()));
}

void Editor::goToDeclaration()
{
    if (const std::optional<size_t> position = declarationAt(allText(), caret())) {
        reveal(lineOf(long(*position)));
        send(SCI_GOTOPOS, long(*position));
    }
}

void Editor::setLinkedLine(int line)
{
    markerDeleteAll(LinkedLineMarker);
    if (line > 0 && line <= lines()) {
        markerAdd(line - 1, LinkedLineMarker);
        reveal(line - 1);
    }
}

void Editor::setProblems(Problems problems)
{
    std::erase_if(problems, [](const Problem &problem) { return problem.line == 0; });
    if (problems.empty() && m_problems.empty())
        return;
    m_problems = std::move(problems);
    drawProblems();
}

Problems Editor::problemsAt(long position) const
{
    Problems found;
    for (const Problem &problem : m_problems) {
        if (const auto [from, to] = rangeOf(problem.line, problem.column); from <= position && position <= to)
            found.push_back(problem);
    }
    return found;
}

void Editor::applyTheme()
{
    CodeView::applyTheme();
    colorSyntax(*this);
    const Colors &c = colors();
    for (const auto &[style, color] : {std::pair{ErrorStyle, c.error},
                                       {WarningStyle, c.warning},
                                       {NoteStyle, c.accent},
                                       {StaleStyle, c.mutedText}}) {
        send(SCI_STYLESETFONT, style, font().family().toStdString());
        send(SCI_STYLESETFORE, style, color);
        send(SCI_STYLESETBACK, style, c.tint(color, 0.09));
        send(SCI_STYLESETFORE, style + codeInNote, color);
        send(SCI_STYLESETBACK, style + codeInNote, c.tint(color, 0.17));
    }
    for (const auto &[indicator, color] : {std::pair{ErrorSquiggle, c.error}, {WarningSquiggle, c.warning}}) {
        send(SCI_INDICSETSTYLE, indicator, INDIC_SQUIGGLE);
        send(SCI_INDICSETUNDER, indicator, true);
        send(SCI_INDICSETFORE, indicator, color);
    }
    send(SCI_INDICSETSTYLE, FindMatch, INDIC_FULLBOX);
    send(SCI_INDICSETFORE, FindMatch, c.series[1]);
    send(SCI_INDICSETALPHA, FindMatch, 70);
    send(SCI_INDICSETOUTLINEALPHA, FindMatch, 160);
    send(SCI_INDICSETSTYLE, Occurrence, INDIC_STRAIGHTBOX);
    send(SCI_INDICSETUNDER, Occurrence, false);
    send(SCI_INDICSETFORE, Occurrence, c.mutedText);
    send(SCI_INDICSETALPHA, Occurrence, 40);
    send(SCI_INDICSETOUTLINEALPHA, Occurrence, 40);

    defineMarker(NoteMarker, icon(Severity::Note), 14);
    defineMarker(WarningMarker, icon(Severity::Warning), 14);
    defineMarker(ErrorMarker, icon(Severity::Error), 14);
    for (const int marker : {SC_MARKNUM_FOLDER, SC_MARKNUM_FOLDEREND})
        defineMarker(marker, icon("next", &Colors::accent), 12);
    for (const int marker : {SC_MARKNUM_FOLDEROPEN, SC_MARKNUM_FOLDEROPENMID})
        defineMarker(marker, icon("down", &Colors::mutedText), 12);
    setFoldMarginColors(c.base, c.base);

    setMatchedBraceForegroundColor(c.text);
    setMatchedBraceBackgroundColor(c.tint(c.good, 0.25));
    setUnmatchedBraceForegroundColor(c.error);
    setCallTipsBackgroundColor(c.window);
    setCallTipsForegroundColor(c.mutedText);
    setCallTipsHighlightColor(c.accent);
    fitMargins();
}

void Editor::resizeEvent(QResizeEvent *event)
{
    CodeView::resizeEvent(event);
    if (!m_problems.empty() && event->size().width() != event->oldSize().width())
        drawProblems();
}

void Editor::contextMenuEvent(QContextMenuEvent *event)
{
    if (event->reason() != QContextMenuEvent::Mouse) {
        const QPoint atCaret(int(send(SCI_POINTXFROMPOSITION, 0, caret())),
                             int(send(SCI_POINTYFROMPOSITION, 0, caret())) + textHeight(0));
        emit contextMenuRequested(viewport()->mapToGlobal(atCaret));
    } else if (contextMenuNeeded(event->x(), event->y())) {
        emit contextMenuRequested(event->globalPos());
    }
}

void Editor::dragEnterEvent(QDragEnterEvent *event)
{
    // A dropped file is for the window to open, not for its address to be typed in.
    if (event->mimeData()->hasUrls())
        event->ignore();
    else
        CodeView::dragEnterEvent(event);
}

void Editor::fitMargins()
{
    const std::string widest(std::max<size_t>(2, std::to_string(lines()).size()), '9');
    setMarginWidth(LineNumberMargin, int(send(SCI_TEXTWIDTH, STYLE_LINENUMBER, widest)) + 6);
}

void Editor::drawProblems()
{
    struct Note {
        QStringList texts;
        Style style = StaleStyle;
        Marker marker = NoteMarker;
    };
    std::map<long, Note> notes;
    const auto mark = [&](const Problem &problem, int line, int column, const QString &text) {
        const auto [from, to] = rangeOf(line, column);
        const bool isError = problem.severity == Severity::Error;
        const bool isWarning = problem.severity == Severity::Warning;
        Note &note = notes[lineOf(from)];
        note.marker = std::max(note.marker, isError ? ErrorMarker : isWarning ? WarningMarker : NoteMarker);
        if (!note.texts.contains(text))
            note.texts << text;
        if (problem.isStale)
            return;
        note.style = std::min(note.style, isError ? ErrorStyle : isWarning ? WarningStyle : NoteStyle);
        if (isError || isWarning)
            fillIndicator(isError ? ErrorSquiggle : WarningSquiggle, from, to);
    };

    // The line being typed stays where it is on the screen, or else the top one does.
    const long top = firstVisibleLine();
    const long caretRow = send(SCI_VISIBLEFROMDOCLINE, lineOf(caret())) - top;
    const bool followsCaret = caretRow >= 0 && caretRow < send(SCI_LINESONSCREEN);
    const long anchor = followsCaret ? lineOf(caret()) : send(SCI_DOCLINEFROMVISIBLE, top);
    const long anchorRow = send(SCI_VISIBLEFROMDOCLINE, anchor) - top;

    clearAnnotations();
    clearIndicator(ErrorSquiggle);
    clearIndicator(WarningSquiggle);
    for (const Marker marker : {NoteMarker, WarningMarker, ErrorMarker})
        send(SCI_MARKERDELETEALL, marker);
    for (const Problem &problem : m_problems) {
        mark(problem, problem.line, problem.column, problem.fullText());
        if (problem.otherLine != 0 && problem.otherLine != problem.line)
            mark(problem, problem.otherLine, 0, problem.otherText());
    }
    for (const auto &[line, note] : notes) {
        send(SCI_MARKERADD, line, note.marker);
        const bool isStale = note.style == StaleStyle;
        showNote(*this, line,
                 {note.texts.front(), note.style, isStale ? maxStaleNoteRows : maxNoteRows,
                  isStale || note.texts.size() == 1
                      ? QString()
                      : tr("… and %1 more in the problem list").arg(note.texts.size() - 1)});
    }
    m_scrollMarks->update();
    setFirstVisibleLine(int(std::max(0L, send(SCI_VISIBLEFROMDOCLINE, anchor) - anchorRow)));
}

std::pair<long, long> Editor::rangeOf(int line, int column) const
{
    const long index = std::clamp(line, 1, lines()) - 1;
    const long end = endOf(index);
    if (column == 0)
        return {send(SCI_GETLINEINDENTPOSITION, index), end};
    // An error just past the end, such as a missing semicolon, goes under the last character.
    const long from = std::clamp(send(SCI_POSITIONBEFORE, end), startOf(index), startOf(index) + column - 1);
    return {from, std::min(end, std::max(send(SCI_WORDENDPOSITION, from, true), send(SCI_POSITIONAFTER, from)))};
}

} // namespace wg::ui
