#pragma once

#include <QList>
#include <QObject>

#include <functional>

class QDockWidget;
class QMainWindow;

namespace wg::ui {

/// Puts panels round a window's editor, and knows where they start out.
class Docks : public QObject
{
    Q_OBJECT

public:
    /// For QMainWindow::saveState().
    static constexpr int layoutVersion = 1;

    explicit Docks(QMainWindow &window);

    /// Panels of one area share it as tabs. `name` is stored with the layout, and must never change.
    void add(QWidget *panel, const char *name, const QString &title, Qt::DockWidgetArea area);
    /// Likewise, but it stays closed until it is brought forward.
    void addOnDemand(QWidget *panel, const char *name, const QString &title, Qt::DockWidgetArea area);
    const QList<QDockWidget *> &all() const { return m_docks; }

    void resetLayout();
    /// While on, every panel has a title bar to be dragged by. Otherwise a tab is title enough.
    void setArranging(bool isOn);

    static void bringForward(QWidget *panel);
    static bool isInFront(const QWidget *panel);
    /// Calls `act` soon after the panel comes to the front, with true, and after it leaves.
    static void whenFronted(const QWidget *panel, const QObject *context, const std::function<void(bool)> &act);
    static void setTitle(QWidget *panel, const QString &title);
    /// Brings it forward and moves the keyboard there.
    static void enter(QWidget *panel);

signals:
    /// A panel has moved, opened, closed, come forward or changed its size. It comes often during a drag.
    void layoutChanged();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void updateTitleBars();

    QMainWindow &m_window;
    QList<QDockWidget *> m_docks;
    QList<Qt::DockWidgetArea> m_areas;
    QList<QDockWidget *> m_onDemand;
    bool m_isArranging = false;
};

} // namespace wg::ui
