#pragma once

#include "core/worker/Client.h"
#include "core/worker/Lane.h"

namespace wg::worker {

/// A client's workers, one lane for each kind of work so that none waits for another. None starts before it is needed.
class Workers
{
public:
    explicit Workers(const ClientOptions &options);

    /// From now on a spare stands ready, with this device open.
    void keepSpareFor(const std::string &device);
    bool staysWarm() const { return m_staysWarm; }

    /// Drops all tasks, and closes the link. The next job that needs the remote opens another.
    void setRemote(const Remote &remote);
    const Remote &remote() const { return m_remote; }
    bool isRemote() const { return !m_remote.command.isEmpty(); }
    /// Null until a job has needed one.
    Link *link() const { return m_link; }
    LinkStatus linkStatus() const;
    /// Whether a job can start without a login.
    bool isWithinReach() const { return !isRemote() || linkStatus().state == LinkStatus::State::Open; }

    std::function<void(Link &)> onLinkStarted;

private:
    Lane::Route router();
    Connection *start(const std::optional<std::string> &warmDevice);
    Connection *takeRunner();

    QObject m_owner; ///< Of every connection and link. It outlives the lanes.
    Command m_local;
    bool m_staysWarm;
    Remote m_remote;
    Link *m_link = nullptr;
    std::string m_device;
    QPointer<Connection> m_spare;
    QTimer m_spareTimer;

public:
    Lane editing;
    Lane running;
    Lane checking; ///< On this machine, except for a remote's programs.
    Lane replaying;
    Lane asking; ///< About devices and the installation.
};

/// Starts a worker on this machine.
Command localCommand(const ClientOptions &options);
/// The report of a run whose worker was lost.
run::Report reportOf(const Failure &failure);
Task compileTask(const run::Request &request, const std::function<void(const run::Compilation &)> &deliver);
Task runTask(const run::Request &request, const std::function<void(const run::Report &)> &deliver);
Task prepareTask(const run::Request &request, bool isForChecks);

} // namespace wg::worker
