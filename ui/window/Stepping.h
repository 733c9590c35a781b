#pragma once

#include "core/worker/Replayer.h"

namespace wg::ui {

class CellLights;
class DebuggerPanel;
class Page;
class Replay;
class Runner;
class Workspace;

/// Joins the debugger's panel to the editors and the buffers.
class Stepping : public QObject
{
    Q_OBJECT

public:
    Stepping(DebuggerPanel *panel, Workspace &workspace, Runner &runner, Replay &replay, CellLights &lights);

    /// Runs the lab first if its text is newer than its last run.
    void start();
    void open(const std::vector<replay::Moment> &moments, const QString &warning);
    void takeResults(const run::Report &report);
    void reset();
    /// The buffers show the cells of the step while this holds, and otherwise those behind the chosen write.
    bool isInFront() const;

    DebuggerPanel *const panel;

private:
    void showThread();
    /// Opens a header if need be. Null for one that is not the subject's own, or cannot be opened.
    Page *pageOf(const replay::Place &place);
    std::vector<replay::Breakpoint> breakpoints() const;

    Workspace &m_workspace;
    Runner &m_runner;
    Replay &m_replay;
    bool m_awaitsRecording = false; ///< Debugging a program starts once it has run.
};

} // namespace wg::ui
