#pragma once

#include <QObject>

class QMainWindow;

namespace wg::ui {

class Docks;

/// Gives one panel, or the editor, the whole window for a while. A double click on a panel's tab does so too.
class Enlarger : public QObject
{
    Q_OBJECT

public:
    /// Both outlive it.
    Enlarger(QMainWindow &window, Docks &docks);

    /// The layout to go back to, as QMainWindow::saveState() gives it; empty while nothing is enlarged.
    const QByteArray &usualLayout() const { return m_usualLayout; }
    /// Enlarges the panel that holds this widget, or else the editor.
    void enlarge(const QWidget *widget);
    /// Goes back, if anything is enlarged.
    void shrink();
    /// Goes back if the editor is out of sight.
    void showEditor();

signals:
    void changed(bool isEnlarged);

private:
    void followLayout();
    void enlargeTab(int index);

    QMainWindow &m_window;
    Docks &m_docks;
    QByteArray m_usualLayout;
    QWidget *m_enlarged = nullptr; ///< A dock, or null for the editor.
};

} // namespace wg::ui
