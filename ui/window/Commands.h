#pragma once

#include <QKeySequence>
#include <QObject>

#include <functional>

class QAction;
class QMenu;

namespace wg::ui {

class Editor;
class MainWindow;

/// The window's menus and tool bar. Each action's object name is that of its command, such as "run".
class Commands : public QObject
{
    Q_OBJECT

public:
    explicit Commands(MainWindow &window);

private:
    void addFileMenu();
    void addEditMenu();
    void addRunMenu();
    void addDebugMenu();
    void addViewMenu();
    void addExamplesMenu();
    void addLearnMenu();
    void addHelpMenu();
    void addToolBar();
    void showEditorMenu(QPoint globalPosition);
    void updateEnabled();

    QAction *add(QMenu *menu, const char *name, const QString &text, const QList<QKeySequence> &keys,
                 const std::function<void()> &act);
    /// One that is enabled only while a file is open.
    QAction *addForEditor(QMenu *menu, const char *name, const QString &text, const QList<QKeySequence> &keys,
                          const std::function<void(Editor &)> &act);
    void addSwitch(QMenu *menu, const char *name, const QString &text, bool isOn, const std::function<void(bool)> &set);
    QAction *action(const char *name) const;

    MainWindow &m_window;
    QList<QAction *> m_editorActions;
};

} // namespace wg::ui
