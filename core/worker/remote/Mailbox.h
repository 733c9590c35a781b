#pragma once

#include "core/worker/remote/Messages.h"

#include <QPointer>

#include <condition_variable>
#include <mutex>

namespace wg::worker {

class Link;
class Session;

/// Takes other threads' messages to a link's session, and brings their responses back. It outlives both for as long as
/// anything holds values from that link.
class Mailbox
{
public:
    /// Once it is closed, every question fails with `closedMessage`.
    Mailbox(Link *link, Session *session, std::string closedMessage);

    /// Only for the link's own thread.
    Link *link() const;

    /// Does nothing once it is closed.
    void post(ToHub message);
    /// Blocks, and throws as cells::RemoteValues does. The session's thread must not call it.
    Response ask(Question question, const std::stop_token &stop);

    void deliver(Response response);
    void close();

private:
    QPointer<QObject> m_link;
    std::string m_closedMessage;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    Session *m_session; ///< Null once it is closed.
    std::map<uint64_t, std::optional<Response>> m_open;
    uint64_t m_lastNumber = 0;
};

} // namespace wg::worker
