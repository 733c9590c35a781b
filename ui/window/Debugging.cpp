#include "ui/window/Debugging.h"

#include "ui/debugger/BreakpointStore.h"
#include "ui/debugger/CodeOverlay.h"
#include "ui/debugger/DebuggerPanel.h"
#include "ui/debugger/ProfilePanel.h"
#include "ui/debugger/WhyPanel.h"
#include "ui/docks/Docks.h"
#include "ui/editor/Editor.h"
#include "ui/inspector/InspectorPanel.h"
#include "ui/program/ProgramPanel.h"
#include "ui/window/Panels.h"
#include "ui/window/Runner.h"
#include "ui/workspace/Page.h"
#include "ui/workspace/Workspace.h"

namespace wg::ui {

namespace {

template <class Panel>
Panel *docked(Docks &docks, Panel *panel, const char *name, const QString &title,
              Qt::DockWidgetArea area = Qt::BottomDockWidgetArea)
{
    docks.addOnDemand(panel, name, title, area);
    return panel;
}

} // namespace

Debugging::Debugging(Workspace &workspace, Runner &runner, Docks &docks, Panels &panels, QSettings &settings)
    : m_replay(workspace, runner), why(docked(docks, new WhyPanel(replayer()), "why", tr("Why"))),
      debugger(docked(docks, new DebuggerPanel(replayer()), "debugger", tr("Debugger"))),
      profile(docked(docks, new ProfilePanel(replayer()), "profile", tr("Profile"))),
      shared(docked(docks, new InspectorPanel, "shared", tr("Shared memory"), Qt::RightDockWidgetArea)),
      m_lights(workspace, panels.inspector, shared), m_stepping(debugger, workspace, runner, m_replay, m_lights),
      m_explaining(why, panels, m_replay, m_lights, m_stepping), m_profiling(profile, workspace, runner, m_replay)
{
    m_lights.awaitsArrays = [this] { return debugger->state() == DebuggerPanel::State::Moving || why->isWaiting(); };
    connect(&workspace, &Workspace::pageAdded, this, [&settings](const Page *page) {
        new CodeOverlay(page->editor());
        keepBreakpoints(page->editor(), settings);
    });
    connect(&workspace, &Workspace::subjectChanged, this, [this, &workspace] { takeSubject(workspace.subject()); });
    connect(&runner.client(), &worker::Client::resultsReady, this,
            [this, &workspace, &runner](const run::Report &report) {
                if (workspace.subject() && workspace.subject() == runner.running())
                    takeResults(report);
            });
    connect(panels.program, &ProgramPanel::launchChosen, this,
            [this](qint64 launch) { setLaunch(launch < 0 ? std::nullopt : std::optional(int(launch))); });
}

void Debugging::setLaunch(std::optional<int> launch)
{
    if (std::exchange(m_replay.launch, launch) != launch)
        m_profiling.recount();
}

void Debugging::takeSubject(const Page *page)
{
    m_stepping.reset();
    why->clear();
    m_profiling.reset();
    m_replay.forget();
    m_replay.launch.reset();
    m_lights.setSnapshot({});
    why->setReport(page && page->report() ? *page->report() : run::Report{});
}

void Debugging::takeResults(const run::Report &report)
{
    // Stepping may have begun alongside this very run.
    if (debugger->state() == DebuggerPanel::State::Closed)
        m_replay.forget();
    m_replay.aimAtSubject();
    m_lights.setSnapshot({});
    why->setReport(report);
    m_replay.launch.reset();
    m_stepping.takeResults(report);
    m_profiling.takeResults(report);
}

} // namespace wg::ui
