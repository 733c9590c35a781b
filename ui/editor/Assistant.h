#pragma once

#include <QObject>

namespace wg::ui {

class Editor;

/// Shows completions, call tips and hover help in an editor, which owns it.
class Assistant : public QObject
{
    Q_OBJECT

public:
    explicit Assistant(Editor &editor);

    /// Offers completions now, however little has been typed.
    void complete();
    /// Shows the problems and the help for a position, as hovering there does.
    void explain(long position);
    /// The rich text that explain() shows.
    QString explanation(long position) const;

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void suggest(int typed);
    void updateCallTip();

    Editor &m_editor;
};

} // namespace wg::ui
