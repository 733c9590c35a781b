#pragma once

#include "ui/editor/CodeView.h"
#include "ui/problems/Problem.h"

namespace wg::ui {

class Assistant;
class Document;
class ScrollMarks;

/// Edits one document, which outlives it. The lines and columns of the functions below count from 1, as in reports.
class Editor : public CodeView
{
    Q_OBJECT

public:
    explicit Editor(Document &document, QWidget *parent = nullptr);

    Document &document() const { return m_document; }
    Assistant &assistant() const { return *m_assistant; }

    int currentLine() const { return int(lineOf(caret())) + 1; }
    /// A column of 0 is the line's first word.
    void goTo(int line, int column = 0);
    void goToDeclaration();
    /// Lights up the line that another panel is showing; 0 for none.
    void setLinkedLine(int line);

    /// Shows each as a squiggle, a mark in the margin and a note under its line.
    void setProblems(Problems problems);
    /// Shows them afresh, as is needed when the room for their notes has changed.
    void drawProblems();
    /// Those whose squiggle is at this position.
    Problems problemsAt(long position) const;

signals:
    /// By a click in the text or by the menu key.
    void contextMenuRequested(QPoint globalPosition);

protected:
    void contextMenuEvent(QContextMenuEvent *event) override;
    void applyTheme() override;
    void resizeEvent(QResizeEvent *event) override;
    void dragEnterEvent(QDragEnterEvent *event) override;

private:
    void fitMargins();
    std::pair<long, long> rangeOf(int line, int column) const;

    Document &m_document;
    Assistant *m_assistant;
    ScrollMarks *m_scrollMarks;
    Problems m_problems;
};

} // namespace wg::ui
