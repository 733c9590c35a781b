#include "core/worker/remote/Mailbox.h"

#include "core/worker/remote/Link.h"
#include "core/worker/remote/Session.h"

namespace wg::worker {

Mailbox::Mailbox(Link *link, Session *session, std::string lateMessage)
    : m_link(link), m_lateMessage(std::move(lateMessage)), m_session(session)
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
    using namespace std::chrono_literals;
    const auto now = &std::chrono::steady_clock::now;
    std::unique_lock lock(m_mutex);
    if (m_session && !stop.stop_possible() && now() < m_lateUntil)
        throw Error(m_lateMessage);
    const uint64_t number = question.number = ++m_lastNumber;
    const auto slot = m_open.try_emplace(number).first;
    lock.unlock();
    post(std::move(question));
    lock.lock();

    const auto isSettled = [&] { return slot->second || !m_session; };
    if (stop.stop_possible())
        m_changed.wait(lock, stop, isSettled);
    else if (!m_changed.wait_for(lock, 1500ms, isSettled))
        m_lateUntil = now() + 10s;
    std::optional<Response> response = std::move(m_open.extract(slot).mapped());
    if (response)
        return std::move(*response);
    const std::string reason = m_session ? m_lateMessage : m_reason;
    lock.unlock();
    post(Withdrawal{number});
    throw Error(reason);
}

void Mailbox::deliver(Response response)
{
    const std::lock_guard lock(m_mutex);
    m_lateUntil = {};
    if (const auto slot = m_open.find(response.number); slot != m_open.end())
        slot->second = std::move(response);
    m_changed.notify_all();
}

void Mailbox::close(const std::string &reason)
{
    const std::lock_guard lock(m_mutex);
    if (std::exchange(m_session, nullptr))
        m_reason = reason;
    m_changed.notify_all();
}

} // namespace wg::worker
