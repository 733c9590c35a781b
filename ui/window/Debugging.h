#pragma once

#include "ui/window/CellLights.h"
#include "ui/window/Explaining.h"
#include "ui/window/Profiling.h"
#include "ui/window/Replay.h"
#include "ui/window/Stepping.h"

class QSettings;

namespace wg::ui {

class Docks;

/// Makes the panels that replay a run, and keeps them on the subject's last run. Their docks own the panels, and
/// appear when they are first needed.
class Debugging : public QObject
{
    Q_OBJECT

    Replay m_replay; ///< Before the panels, which ask its replayer.

public:
    Debugging(Workspace &workspace, Runner &runner, Docks &docks, Panels &panels, QSettings &settings);

    worker::Replayer &replayer() { return m_replay.replayer; }
    void startDebugging() { m_stepping.start(); }
    void startProfile() { m_profiling.start(); }
    /// Makes those two about one launch alone, until the next run.
    void setLaunch(std::optional<int> launch);

    WhyPanel *const why;
    DebuggerPanel *const debugger;
    ProfilePanel *const profile;
    InspectorPanel *const shared;

private:
    void takeSubject(const Page *page);
    void takeResults(const run::Report &report);

    CellLights m_lights;
    Stepping m_stepping;
    Explaining m_explaining;
    Profiling m_profiling;
};

} // namespace wg::ui
