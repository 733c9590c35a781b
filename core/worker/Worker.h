#pragma once

#include "core/worker/Protocol.h"

#include <QObject>

namespace wg::worker {

class Link;

/// Why a job got no answer.
struct Failure {
    run::Progress progress;              ///< The last that was heard of it.
    std::optional<double> timedOutAfter; ///< Seconds, if it was killed for taking too long.
    std::string reason;                  ///< A sentence, if the worker or the system gave one.
    std::string lastErrors;              ///< What the worker last wrote to standard error.
    bool isLinkLost = false;             ///< So the job itself is not to blame.

    std::string message() const;
    Diagnostic diagnostic() const;
};

/// One worker process, here or on another machine. It belongs to its parent's thread, and is deleted only by close() or
/// with its parent.
class Worker : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    virtual void send(Job job) = 0;
    /// Kills the worker, and deletes this once it is gone. No signal follows.
    virtual void close() = 0;
    /// Null for one on this machine.
    virtual Link *link() const { return nullptr; }

signals:
    void progressed(const wg::run::Progress &progress);
    void done(const wg::worker::Done &done);
    /// The worker is gone. The reason is empty after a crash or a kill.
    void lost(const wg::worker::Failure &failure);
};

} // namespace wg::worker
