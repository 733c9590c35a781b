#include "ui/editor/UndoScroll.h"

#include "ui/editor/CodeView.h"

namespace wg::ui {
namespace {

/// Scintilla's history holds no scroll positions, so this one runs beside it.
class ScrollHistory : public QObject
{
public:
    explicit ScrollHistory(CodeView &view) : QObject(&view), m_view(view)
    {
        connect(&view, &CodeView::SCN_PAINTED, this, [this] { m_shownLine = topLine(); });
        connect(&view, &CodeView::SCN_MODIFIED, this, [this](int, int type) { follow(type); });
    }

private:
    long topLine() const { return m_view.send(CodeView::SCI_DOCLINEFROMVISIBLE, m_view.firstVisibleLine()); }

    void follow(int type)
    {
        const bool endsStep = type & CodeView::SC_LASTSTEPINUNDOREDO;
        if (type & CodeView::SC_STARTACTION) {
            m_topLines.resize(m_done++);
            m_topLines.push_back(m_shownLine);
        } else if (endsStep && (type & CodeView::SC_PERFORMED_REDO) && m_done < m_topLines.size()) {
            ++m_done;
        } else if (endsStep && (type & CodeView::SC_PERFORMED_UNDO) && m_done > 0) {
            // Queued, because Scintilla has yet to move the caret and scroll to it.
            QMetaObject::invokeMethod(
                this, [this, from = m_shownLine, to = m_topLines[--m_done]] { scrollBack(from, to); },
                Qt::QueuedConnection);
        }
    }

    void scrollBack(long lineBeforeUndo, long lineBeforeEdit) const
    {
        if (topLine() == lineBeforeUndo)
            return;
        m_view.setFirstVisibleLine(int(m_view.send(CodeView::SCI_VISIBLEFROMDOCLINE, lineBeforeEdit)));
        m_view.reveal(m_view.lineOf(m_view.caret()));
    }

    CodeView &m_view;
    long m_shownLine = 0;
    std::vector<long> m_topLines; ///< Before each step.
    size_t m_done = 0;            ///< How many of the steps are not undone.
};

} // namespace

void keepScrollOnUndo(CodeView &view)
{
    new ScrollHistory(view);
}

} // namespace wg::ui
