#include "core/worker/remote/Mailbox.h"

#include "core/worker/remote/Link.h"
#include "core/worker/remote/Session.h"

namespace wg::worker {

Mailbox::Mailbox(Link *link, Session *session, std::string closedMessage)
    : m_link(link), m_closedMessage(std::move(closedMessage)), m_session(session)
{}

Link *Mailbox::link() const
{
    return static_cast<Link *>(m_link.data());
}

void Mailbox::post(ToHub message)
{
    // It outlives the lock, because values that end with it post their release.
    const auto shared = std::make_shared<ToHub>(std::move(message));
    const std::lock_guard lock(m_mutex);
    if (m_session)
        QMetaObject::invokeMethod(
            m_session, [session = m_session, shared] { session->send(*shared); }, Qt::QueuedConnection);
}

Response Mailbox::ask(Question question, const std::stop_token &stop)
{
    std::unique_lock lock(m_mutex);
    const uint64_t number = question.number = ++m_lastNumber;
    const auto slot = m_open.try_emplace(number).first;
    lock.unlock();
    post(std::move(question));
    lock.lock();

    m_changed.wait(lock, stop, [&] { return slot->second || !m_session; });
    std::optional<Response> response = std::move(m_open.extract(slot).mapped());
    if (response)
        return std::move(*response);
    lock.unlock();
    post(Withdrawal{number});
    throw Error(m_closedMessage);
}

void Mailbox::deliver(Response response)
{
    const std::lock_guard lock(m_mutex);
    if (const auto slot = m_open.find(response.number); slot != m_open.end())
        slot->second = std::move(response);
    m_changed.notify_all();
}

void Mailbox::close()
{
    const std::lock_guard lock(m_mutex);
    m_session = nullptr;
    m_changed.notify_all();
}

} // namespace wg::worker
