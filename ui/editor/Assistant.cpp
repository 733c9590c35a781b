#include "ui/editor/Assistant.h"

#include "ui/common/Message.h"
#include "ui/common/Theme.h"
#include "ui/document/Document.h"
#include "ui/editor/Assist.h"
#include "ui/editor/Editor.h"
#include "ui/editor/Highlighting.h"

#include <QGuiApplication>
#include <QHelpEvent>
#include <QTimer>
#include <QToolTip>

namespace wg::ui {
namespace {

bool isInCode(const Editor &editor, long position)
{
    return directiveStart(editor.lineText(editor.lineOf(position))) || !isInProse(editor, position);
}

QPoint globalPointOf(const Editor &editor, long position)
{
    return editor.viewport()->mapToGlobal(QPoint(int(editor.send(Editor::SCI_POINTXFROMPOSITION, 0, position)),
                                                 int(editor.send(Editor::SCI_POINTYFROMPOSITION, 0, position))));
}

} // namespace

Assistant::Assistant(Editor &editor) : QObject(&editor), m_editor(editor)
{
    editor.send(Editor::SCI_AUTOCSETMAXHEIGHT, 8);
    editor.send(Editor::SCI_AUTOCSETSEPARATOR, ' ');
    editor.send(Editor::SCI_AUTOCSETCANCELATSTART, false);
    editor.send(Editor::SCI_CALLTIPSETPOSITION, true); // Above, because diagnostics and completions appear below.
    editor.viewport()->installEventFilter(this);
    connect(&editor, &Editor::SCN_CHARADDED, this, &Assistant::suggest);
    // The list takes the place of a call tip, which comes back once the word is in.
    connect(&editor, qOverload<const char *, int>(&Editor::SCN_AUTOCSELECTION), this,
            [this] { QTimer::singleShot(0, this, &Assistant::updateCallTip); });
    connect(&editor, &Editor::cursorPositionChanged, this, [this] {
        if (m_editor.isCallTipActive())
            updateCallTip();
    });
}

void Assistant::complete()
{
    const Completions completions = completionsAt(m_editor.allText(), m_editor.caret());
    m_editor.send(Editor::SCI_SCROLLCARET);
    // QScintilla 2.13 crashes if the list would open at a point that is on no screen.
    const QPoint start = globalPointOf(m_editor, m_editor.caret() - long(completions.typedBytes));
    if (completions.words.isEmpty() || !QGuiApplication::screenAt(start))
        return m_editor.cancelList();
    m_editor.send(Editor::SCI_AUTOCSHOW, long(completions.typedBytes),
                  completions.words.mid(0, 500).join(' ').toStdString());
}

void Assistant::explain(long position)
{
    const QPoint below = globalPointOf(m_editor, position) + QPoint(0, m_editor.textHeight(0) / 2);
    QToolTip::showText(below, explanation(position), &m_editor);
}

QString Assistant::explanation(long position) const
{
    QString html;
    for (const Problem &problem : m_editor.problemsAt(position))
        html += QStringLiteral("<p>%1</p>").arg(messageHtml(problem.fullText()));
    if (!isInCode(m_editor, position))
        return html;
    if (const auto help = helpAt(m_editor.allText(), position, m_editor.document().plan())) {
        html += QStringLiteral("<p style='white-space: pre'><code style='color: %1'>%2</code></p>")
                    .arg(colors().type.name(), help->form.toHtmlEscaped());
        if (!help->meaning.isEmpty())
            html += QStringLiteral("<p>%1</p>").arg(messageHtml(help->meaning));
    }
    return html;
}

bool Assistant::eventFilter(QObject * /*watched*/, QEvent *event)
{
    if (event->type() != QEvent::ToolTip)
        return false;
    const QPoint point = static_cast<QHelpEvent *>(event)->pos();
    if (const long position = m_editor.send(Editor::SCI_CHARPOSITIONFROMPOINTCLOSE, point.x(), point.y());
        position >= 0)
        explain(position);
    else
        QToolTip::hideText();
    return true;
}

void Assistant::suggest(int typed)
{
    const long caret = m_editor.caret();
    const std::string_view text = m_editor.allText();
    const std::string_view word = wordAt(text, caret);
    const bool isAtEndOfWord = word.data() + word.size() == text.data() + caret;
    if (word.empty() || !isAtEndOfWord)
        m_editor.cancelList();
    if (typed == '(' || typed == ',' || typed == ')')
        return isInCode(m_editor, caret - 1) ? updateCallTip() : void();
    if (word.size() < 3 || !isAtEndOfWord || !isInCode(m_editor, caret - 1))
        return;
    // Once a whole name stands there, Return must start a new line rather than make the name longer.
    const Completions completions = completionsAt(text, caret);
    if (completions.words.isEmpty() || size_t(completions.words.front().size()) == word.size())
        m_editor.cancelList();
    else
        complete();
}

void Assistant::updateCallTip()
{
    const std::optional<CallTip> tip = callTipAt(m_editor.allText(), m_editor.caret());
    if (!tip)
        return void(m_editor.send(Editor::SCI_CALLTIPCANCEL));
    m_editor.send(Editor::SCI_CALLTIPSHOW, long(tip->position), tip->form.toStdString());
    m_editor.send(Editor::SCI_CALLTIPSETHLT, tip->argumentStart, tip->argumentEnd);
}

} // namespace wg::ui
