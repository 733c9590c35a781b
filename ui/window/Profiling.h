#pragma once

#include "core/run/Report.h"

#include <QObject>

namespace wg::ui {

class ProfilePanel;
class Replay;
class Runner;
class Workspace;

/// Has the profile counted when it is wanted, and puts its counts in the editors' margins.
class Profiling : public QObject
{
public:
    Profiling(ProfilePanel *panel, Workspace &workspace, Runner &runner, Replay &replay);

    /// Runs the lab first if its text is newer than its last run.
    void start();
    void takeResults(const run::Report &report);
    /// Another launch has been chosen.
    void recount();
    void reset();

private:
    void count(const run::Report &report);
    void showCounts();

    ProfilePanel *m_panel;
    Workspace &m_workspace;
    Runner &m_runner;
    Replay &m_replay;
    bool m_awaitsRun = false;
};

} // namespace wg::ui
