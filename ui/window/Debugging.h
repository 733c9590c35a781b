#pragma once

#include "core/worker/Replayer.h"

#include <QPointer>

class QSettings;

namespace wg::ui {

class DebuggerPanel;
class Docks;
class InspectorPanel;
class Page;
class Panels;
class ProfilePanel;
class Runner;
class WhyPanel;
class Workspace;

/// Joins the panels that replay a run to the editors, the buffers and the problems. Their docks own the panels, and
/// appear when they are first needed.
class Debugging : public QObject
{
    Q_OBJECT

public:
    Debugging(Workspace &workspace, Runner &runner, Docks &docks, Panels &panels, QSettings &settings);

    worker::Replayer &replayer() { return m_replayer; }
    /// These two run the lab first if its text is newer than its last run.
    void startDebugging();
    void startProfile();
    /// Makes them about one launch alone, until the next run.
    void setLaunch(std::optional<int> launch);

private:
    void connectCells();
    void connectThread();
    void connectProfile();
    void follow(Page *page);
    void takeResults(const run::Report &report);
    void reset();
    /// False if there is nothing to replay.
    bool aimAtSubject();
    bool runIfOutdated();
    /// The inspector shows the buffers as they were after so many launches, or else as the run left them.
    void setSnapshot(std::optional<quint64> launches);
    /// A replay knows a buffer by its name after the last swap, which a snapshot may show under another.
    const std::map<std::string, std::string> &finalNames();
    QString shownNameOf(const std::string &finalName);
    void explain(const QString &buffer, quint64 element, bool bringsForward);
    void step(const std::vector<replay::Moment> &moments, const QString &warning);
    void showThread();
    void showSharedMemory(const std::vector<replay::SharedArray> &arrays);
    void showSharedCell(const QString &array, quint64 element);
    void countProfile(const run::Report &report);
    void showCounts();
    /// The buffers show the cells of the step while this holds, and otherwise those behind the chosen write.
    bool isStepping() const;
    void light(const std::vector<replay::CellSet> &sets);
    void showPlace(const replay::Place &place);
    /// Opens a header if need be. Null for one that is not the subject's own, or cannot be opened.
    Page *pageOf(const replay::Place &place);
    std::vector<replay::Breakpoint> breakpoints() const;

    Workspace &m_workspace;
    Runner &m_runner;
    Panels &m_panels;
    QSettings &m_settings;
    worker::Replayer m_replayer;
    std::optional<run::Request> m_request; ///< The one that the replayer has.
    std::vector<replay::SharedArray> m_sharedShown;
    run::Report m_sharedReport; ///< The same arrays, as buffers.
    bool m_isSharedOfStep = false;
    std::optional<int> m_launch;
    std::optional<quint64> m_snapshot;
    std::map<std::string, std::string> m_finalNames; ///< Empty until they are asked for.
    bool m_awaitsProfile = false;
    bool m_awaitsRecording = false; ///< Debugging a program starts once it has run.

public:
    WhyPanel *const why;
    DebuggerPanel *const debugger;
    ProfilePanel *const profile;
    InspectorPanel *const shared;
};

} // namespace wg::ui
