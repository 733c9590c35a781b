#pragma once

#include <QString>

namespace wg::worker {

/// Another machine, as the user has described it. It comes from the command line or the settings, never from a lab.
struct Remote {
    QString name;    ///< For messages.
    QString command; ///< Runs what follows it there: "ssh lab". If it is empty, this is no remote.
    /// The link closes when it has not been used for so long, which gives a cluster its GPU back. Never if 0.
    double idleSeconds = 0;
    /// A link that is silent for so long has dropped. The far side waits twice as long, and then ends its job.
    double patienceSeconds = 30;
    /// If not, ssh's questions become Client::prompted(), and its messages are not passed on to standard error.
    bool usesTerminal = true;

    bool operator==(const Remote &) const = default;
};

struct LinkStatus {
    enum class State : uint8_t { Closed, Connecting, Queued, Open };
    enum class Cause : uint8_t { Wish, Idleness, Failure };

    State state = State::Closed;
    std::string text;          ///< What it is waiting for, or why it closed.
    std::string details;       ///< The last that the command said before it failed.
    Cause cause = Cause::Wish; ///< Of its closing.

    bool isWaiting() const { return state == State::Connecting || state == State::Queued; }
};

} // namespace wg::worker
