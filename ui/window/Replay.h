#pragma once

#include "core/worker/Replayer.h"

namespace wg::ui {

class Runner;
class Workspace;

/// Keeps the replayer aimed at the subject's last run, for Why, stepping and the profile.
class Replay : public QObject
{
    Q_OBJECT

public:
    Replay(Workspace &workspace, Runner &runner) : m_workspace(workspace), m_runner(runner) {}

    /// False if there is nothing to replay.
    bool aimAtSubject();
    /// The next aim starts afresh, even at an equal request: a header or a data file may have changed.
    void forget() { m_request.reset(); }
    /// Whether it had to start a run. There must be a subject.
    bool runIfOutdated();
    /// Marks the line in the subject's editor, while that has the text that was run.
    void showPlace(const replay::Place &place) const;

    worker::Replayer replayer;
    std::optional<int> launch; ///< The only one to step through or count.

signals:
    void aboutToChangeRun();

private:
    Workspace &m_workspace;
    Runner &m_runner;
    std::optional<run::Request> m_request; ///< The one that the replayer has.
};

} // namespace wg::ui
