#pragma once

#include "core/replay/Answer.h"

#include <QWidget>

namespace wg::ui {

class Editor;

/// What the debugger and the profile add to an editor, which owns it: breakpoints, the thread's line, values beside the
/// code and on hover, and a margin of counts. Lines count from 1.
class CodeOverlay : public QWidget
{
    Q_OBJECT

public:
    explicit CodeOverlay(Editor &editor);

    /// That of the editor. It must have one.
    static CodeOverlay &of(const Editor &editor);

    void toggleBreakpoint(int line);
    /// Sets a breakpoint there if there is none.
    void setCondition(int line, const QString &condition);
    void editCondition(int line);
    /// Their conditions, by line.
    std::map<int, QString> breakpoints() const;
    void clearBreakpoints();

    /// Either may be null. `frame` is the function to show, and `rivalLine` where the other thread of a race is, or 0.
    void showThread(const replay::Stop *stop, const replay::Frame *frame, int rivalLine);
    /// What stands beside each line.
    std::map<int, QString> notes() const;
    /// The name at this position with its value; empty if it has none.
    QString valueAt(long position) const;

    struct MarginText {
        QString text;
        bool isWasteful = false;
    };

    void setMargin(std::map<int, MarginText> texts);

signals:
    void breakpointsChanged();

protected:
    void paintEvent(QPaintEvent *event) override;
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void applyTheme();
    void removeBreakpoint(int line);

    Editor &m_editor;
    std::map<int, QString> m_conditions; ///< By the handle of a breakpoint's marker, which moves with its line.
    std::optional<replay::Frame> m_frame;
    std::vector<replay::Variable> m_builtIns;
    std::map<int, QString> m_values;
    std::map<int, MarginText> m_margin;
};

} // namespace wg::ui
