#pragma once

#include <QObject>
#include <QPointer>

class QSettings;

namespace wg::ui {

class DevicePanel;
class Docks;
class ErrorPanel;
class HistoryPanel;
class InspectorPanel;
class LaunchPanel;
class OutputPane;
class Page;
class ProblemList;
class ProgramPanel;
class PtxPane;
class Runner;
class SweepPanel;
class TimingPanel;
class Workspace;

/// Makes the panels, keeps them showing the workspace's subject, and carries their requests. Their docks own them.
class Panels : public QObject
{
    Q_OBJECT

public:
    Panels(Workspace &workspace, Runner &runner, Docks &docks, QSettings &settings);

    LaunchPanel *const launch;
    InspectorPanel *const inspector;
    PtxPane *const ptx;
    ProblemList *const problems;
    OutputPane *const output;
    ErrorPanel *const errors;
    TimingPanel *const timings;
    HistoryPanel *const history;
    SweepPanel *const sweep;
    DevicePanel *const device;
    ProgramPanel *const program;

private:
    void connectSource();
    void connectResults();
    void connectDevice();
    void showSubject();
    void showCompilation();
    void showProblems();
    void showReport();
    void showSweep();
    void showOutcome(const Page &page);

    Workspace &m_workspace;
    Runner &m_runner;
    QPointer<Page> m_snapshotPage;
    QPointer<Page> m_sweepingPage;
};

} // namespace wg::ui
