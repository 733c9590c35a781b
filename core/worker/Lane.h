#pragma once

#include "core/worker/Connection.h"

#include <QPointer>
#include <QTimer>

#include <deque>

namespace wg::worker {

/// Why a job got no answer.
struct Failure {
    run::Progress progress;              ///< The last that was heard of it.
    std::optional<double> timedOutAfter; ///< Seconds, if it was killed for taking too long.
    std::string reason;                  ///< A sentence, if the worker or the system gave one.
    std::string lastErrors;              ///< What the worker last wrote to standard error.

    std::string message() const;
    Diagnostic diagnostic() const;
};

struct Task {
    Job job;
    std::function<void(const Answer &)> onAnswer;
    std::function<void(const Failure &)> onFailure;
    run::ProgressSink onProgress;
    std::optional<double> timeoutSeconds; ///< For the compile, and again for the rest.
    /// Only the newest such task matters. A later one displaces it, without a word.
    bool isDisposable = false;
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
            onFailure({.reason = "The worker answered another question."});
    };
    return {std::move(job), onAnswer, onFailure};
}

/// Does tasks in order in one worker, which it replaces when that dies, overstays or is spent.
/// It lives on one thread, and a task's functions may call it.
class Lane : public QObject
{
public:
    /// `startWorker` gives a worker that nobody else uses. `restarts` makes it do so ahead of need.
    Lane(std::function<Connection *()> startWorker, bool restarts);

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
    void fail(Failure failure);
    void dropIfOvertaken();
    Task takeCurrent();

    std::function<Connection *()> m_startWorker;
    bool m_restarts;
    QPointer<Connection> m_worker;
    std::optional<Task> m_current;
    std::deque<Task> m_waiting;
    run::Progress m_progress;
    double m_limitSeconds = 0;
    QTimer m_limit;
    QTimer m_grace; ///< Runs while a disposable task is still worth waiting for.
};

} // namespace wg::worker
