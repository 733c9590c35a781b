#pragma once

#include <QObject>
#include <QPointer>

namespace wg::run {
struct Progress;
struct Report;
} // namespace wg::run

namespace wg::ui {

class Docks;
class Page;
class Panels;
class ProgramPanel;
class Runner;
class Workspace;

/// What the window does for whole programs alone: their settings, their live output, their timeline, and labs made of
/// their launches. All that it is given outlives it.
class Programs : public QObject
{
    Q_OBJECT

public:
    Programs(Workspace &workspace, Runner &runner, Panels &panels, Docks &docks);

    ProgramPanel *const panel;

private:
    void showRun();
    void showOutput(const run::Progress &progress);
    void askForLab(quint64 launch);
    void writeLab(quint64 launches, const run::Report &snapshot);

    Workspace &m_workspace;
    Runner &m_runner;
    Panels &m_panels;
    std::string m_output;       ///< Of the run in progress.
    QPointer<Page> m_labSource; ///< While a lab waits for its snapshot.
    QString m_labPath;
    quint64 m_labLaunch = 0;
};

} // namespace wg::ui
