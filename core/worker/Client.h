#pragma once

#include "core/gpu/Monitor.h"
#include "core/run/Devices.h"
#include "core/run/Request.h"
#include "core/run/Sweep.h"
#include "core/worker/Remote.h"

#include <QObject>

namespace wg::worker {

struct ClientOptions {
    QString program; ///< The `warpglass-cli` to start; if empty, the one beside this program.
    /// Starts workers ahead of need, and keeps a spare. Off for a client that does one thing and ends.
    bool staysWarm = true;
    QString remoteCommand; ///< If not empty, that of the first Remote.
};

/// Does all compiling and running, in worker processes that it starts, replaces and ends by itself.
/// It lives on one thread with an event loop. No call blocks, and every answer comes later as a signal, even if the
/// worker hangs or dies. Destroying it ends the workers; reports stay valid.
class Client : public QObject
{
    Q_OBJECT

public:
    explicit Client(const ClientOptions &options = {}, QObject *parent = nullptr);
    ~Client() override;

    /// For each pause in typing. Only the newest revision is answered, by compiled(). It works during a run too.
    void compile(const run::Request &request, quint64 revision);
    /// For a card that need not be there, by Request::architecture. Each call is answered by compiledForCard().
    void compileForCard(const run::Request &request);
    /// Builds all that run() would need, and runs nothing of the user's. Call it when a compile has no errors.
    void prepare(const run::Request &request);

    /// Replaces any run, sweep or bandwidth test in progress, which then says nothing more.
    /// Gives progressed(), then resultsReady() unless it is stopped first, and always finished().
    void run(const run::Request &request);
    /// Standard input for an interactive program, once its progress has asked for some. Empty text ends its input.
    void sendInput(std::string text);
    /// Gives sweepProgressed() at the start and after each point, and always sweepFinished().
    void sweep(const run::Request &request);
    /// Gives bandwidthMeasured().
    void measureBandwidth(const std::string &device);
    /// Ends the run, sweep or bandwidth test. Its last signal comes before this returns. If it was waiting for
    /// a remote, the wait ends too.
    void stop();
    /// From one of those three until its last signal.
    bool isBusy() const;

    /// The buffers after that many launches, by running the lab again up to there. Only the newest is answered, by
    /// snapshotReady().
    void snapshot(const run::Request &request, quint64 launches);
    void listDevices();
    void doctor();
    /// Gives deviceSampled(). Call it from a timer: it is ignored while an earlier sample is on its way.
    void sampleDevice(const std::string &pciBusId);

    /// From now on devices and runs are that machine's, or this one's if it has no command. It stops all work, and
    /// lists no devices. The link opens when a run, a snapshot or a question about devices needs it.
    void setRemote(const Remote &remote);
    const Remote &remote() const;
    LinkStatus linkStatus() const;
    /// Whether a run can start without a login.
    bool isWithinReach() const;
    /// Stops the work that needs the link, and ends the job on the remote, even one that is still queued.
    void closeLink();
    void answerPrompt(const QString &text);

signals:
    void compiled(quint64 revision, const wg::run::Compilation &compilation);
    void compiledForCard(const wg::run::Compilation &compilation);
    void busyChanged(bool busy);
    void progressed(const wg::run::Progress &progress);
    /// The buffers, diffs and timings, as soon as they are known. Report::checks may still be Running.
    void resultsReady(const wg::run::Report &report);
    /// The checks have ended while the launch is still going: these are their findings.
    void earlyFindings(const std::vector<wg::Finding> &findings);
    /// The same report with the checks' findings merged in. Its buffers are the same objects.
    void finished(const wg::run::Report &report);
    void sweepProgressed(const wg::run::SweepReport &sweep);
    void sweepFinished(const wg::run::SweepReport &sweep);
    void bandwidthMeasured(const wg::run::BandwidthReport &report);
    void snapshotReady(quint64 launches, const wg::run::Report &report);
    void devicesListed(const wg::run::DeviceList &list);
    void doctorFinished(const std::vector<wg::run::Remedy> &remedies);
    void deviceSampled(const wg::gpu::LiveFigures &figures);
    void linkChanged(const wg::worker::LinkStatus &status);
    /// ssh asks for a password or a decision. It waits for answerPrompt() or closeLink().
    void prompted(const QString &question);

private:
    struct Private;
    std::unique_ptr<Private> m_private;
};

} // namespace wg::worker
