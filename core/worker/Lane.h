#pragma once

#include "core/base/Phrase.h"
#include "core/worker/Connection.h"
#include "core/worker/remote/Link.h"

#include <QPointer>
#include <QTimer>

#include <deque>

namespace wg::worker {

struct Task {
    Job job;
    std::function<void(const Answer &)> onAnswer;
    std::function<void(const Failure &)> onFailure;
    run::ProgressSink onProgress;
    std::optional<double> timeoutSeconds; ///< For the compile, and again for the rest.
    /// Only the newest such task matters. A later one displaces it, without a word.
    bool isDisposable = false;
    QPointer<Link> link; ///< Null for this machine. The lane sets it.
};

/// A task whose answer has its job's type. `Failed` makes one of a failure.
template <class Kind, class Deliver, class Failed>
Task makeTask(Kind job, Deliver deliver, Failed failed)
{
    using Result = typename Kind::Answer;
    const auto onFailure = [=](const Failure &failure) { deliver(failed(failure)); };
    const auto onAnswer = [=](const Answer &answer) {
        if (const auto *result = std::get_if<Result>(&answer))
            deliver(*result);
        else
            onFailure({.reason = phrase("The worker answered another question.")});
    };
    return {std::move(job), onAnswer, onFailure};
}

/// Does tasks in order in one worker, which it replaces when that dies, overstays or is spent.
/// It lives on one thread, and a task's functions may call it.
class Lane : public QObject
{
public:
    /// Gives the link over which a job is done, or null for this machine.
    using Route = std::function<Link *(Job &)>;

    /// `startWorker` gives a worker on this machine that nobody else uses. `restarts` makes it do so ahead of need.
    Lane(std::function<Connection *()> startWorker, bool restarts, Route route = {});

    void submit(Task task);
    /// Drops every task. One that is under way and not disposable costs the worker.
    void cancel();
    /// For the task that is under way, if there is one.
    void sendInput(std::string text);
    bool isIdle() const { return !m_current && m_waiting.empty(); }

private:
    void advance();
    void adoptWorker();
    void dropWorker();
    void onProgress(const run::Progress &progress);
    void onDone(const Done &done);
    void onLost(const Failure &failure);
    void fail(Failure failure);
    void dropIfOvertaken();
    Task takeCurrent();

    std::function<Connection *()> m_startWorker;
    bool m_restarts;
    Route m_route;
    QPointer<Link> m_link; ///< That of the last task.
    QPointer<Worker> m_worker;
    std::optional<Task> m_current;
    std::deque<Task> m_waiting;
    run::Progress m_progress;
    int m_resends = 0; ///< Of the current task.
    double m_limitSeconds = 0;
    QTimer m_limit;
    QTimer m_grace; ///< Runs while a disposable task is still worth waiting for.
};

} // namespace wg::worker
