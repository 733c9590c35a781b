#pragma once

#include "ui/docks/Docks.h"
#include "ui/docks/Enlarger.h"
#include "ui/window/Debugging.h"
#include "ui/window/Guide.h"
#include "ui/window/Learning.h"
#include "ui/window/Machines.h"
#include "ui/window/Panels.h"
#include "ui/window/Runner.h"
#include "ui/workspace/Workspace.h"

#include <QMainWindow>
#include <QSettings>

namespace wg::ui {

/// The whole IDE. It starts with no file open.
class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    /// Settings and the copies of unsaved text are kept in `storageFolder`.
    explicit MainWindow(const QString &storageFolder);

    /// Opens `files` or, without any, those of last time or the opening lab; and whatever a crash left unsaved.
    void start(const QStringList &files);
    /// A source opens in a tab, and a data file becomes a buffer of the current lab.
    void open(const QStringList &files);
    QStringList recentFiles() const;

    Workspace &workspace() { return m_workspace; }
    Runner &runner() { return m_runner; }
    Machines &machines() { return m_machines; }
    Docks &docks() { return m_docks; }
    Enlarger &enlarger() { return m_enlarger; }
    Panels &panels() { return m_panels; }
    Debugging &debugging() { return m_debugging; }
    Learning &learning() { return m_learning; }
    Guide &guide() { return m_guide; }
    QMenu *createPopupMenu() override { return nullptr; }

protected:
    void closeEvent(QCloseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    void reopenLastFiles();
    void storeSettings();
    void showCurrent();

    QSettings m_settings;
    Workspace m_workspace;
    Runner m_runner;
    Docks m_docks;
    Enlarger m_enlarger{*this, m_docks};
    Panels m_panels;
    Debugging m_debugging{m_workspace, m_runner, m_docks, m_panels, m_settings};
    Learning m_learning;
    Guide m_guide{*this};
    Machines m_machines{m_settings, m_runner, m_workspace.notice(), *this};
    VerdictLine *m_verdict;
};

} // namespace wg::ui
