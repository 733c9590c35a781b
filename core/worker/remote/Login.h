#pragma once

#include "core/worker/Connection.h"
#include "core/worker/Remote.h"

namespace wg::worker {

// The command that reaches a remote, and what it says.

struct Login {
    Command command;
    QByteArray firstInput; ///< To be written to it at once.
};

/// `COMMAND warpglass-cli worker`. A command that ends in a path of warpglass-cli names the program itself.
Login loginFor(const QString &command);

/// What messages call a remote that has only a command.
QString nameOf(const QString &command);

/// The job that Slurm says is waiting in its queue, if the last that it said is that.
std::optional<std::string> queuedJobIn(const QByteArray &errors);

/// Why the command ended before a hub had greeted, and what to do.
std::string loginFailure(const Remote &remote, int exitCode, const QByteArray &errors);
std::string releaseMismatch(const Remote &remote, const std::string &itsGreeting);

} // namespace wg::worker
