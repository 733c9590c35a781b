#pragma once

#include "core/worker/Remote.h"
#include "core/worker/remote/Attachments.h"
#include "core/worker/remote/Mailbox.h"
#include "core/worker/remote/Packets.h"

#include <QProcessEnvironment>

class QProcess;

namespace wg::worker {

/// The login's process and its streams. It has a thread of its own, so that any other can wait for a response, and a
/// large file holds nothing up. It checks all that comes from the hub.
class Session : public QObject
{
    Q_OBJECT

public:
    explicit Session(Remote remote) : m_remote(std::move(remote)) {}

    void start(std::shared_ptr<Mailbox> mailbox, const QProcessEnvironment &environment);
    void send(const ToHub &message);
    /// Makes the process end, by asking first. Only ended() follows.
    void close();
    /// The same, and it waits.
    void finish();

signals:
    /// It is queued, has left the queue, is open, or has failed.
    void changed(const wg::worker::LinkStatus &status);
    /// A ChannelReply or a ChannelLoss.
    void received(const std::shared_ptr<const wg::worker::FromHub> &message);
    /// A view has asked about some values.
    void used();
    /// Large files are on their way.
    void sending(double fraction);
    void ended();

private:
    void sendOrder(ChannelOrder order);
    void write(const ToHub &message);
    void flush();
    void read();
    bool readGreeting();
    void readErrors();
    void take(FromHub message);
    void accept(ChannelReply &reply);
    void beat();
    void fail(const std::string &reason);

    Remote m_remote;
    std::shared_ptr<Mailbox> m_mailbox;
    QProcess *m_process = nullptr;
    Attachments m_attachments;
    std::set<uint32_t> m_valuelessChannels; ///< Their last requests asked for no values.
    Outbox m_outbox;
    QByteArray m_packets;
    QByteArray m_frames;
    QByteArray m_errors;
    std::optional<std::string> m_queuedJob;
    int m_percentSent = 0;
    int m_silentBeats = 0;
    bool m_isGreeted = false;
    bool m_isClosed = false;
};

} // namespace wg::worker
