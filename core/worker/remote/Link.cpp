#include "core/worker/remote/Link.h"

#include "core/base/Phrase.h"
#include "core/worker/remote/HeldValues.h"
#include "core/worker/remote/Prompts.h"
#include "core/worker/remote/Session.h"

#include <algorithm>

namespace wg::worker {
namespace {

template <class Kind>
concept AnsweredJob = requires
{
    typename Kind::Answer;
};

std::string outOfReachMessage(const Remote &remote)
{
    return phrase("The rest of this run stayed on {}, and the link has closed. Run again to see it.",
                  remote.name.toStdString());
}

} // namespace

/// A worker that the hub has started.
class Link::Channel : public Worker
{
public:
    Channel(Link &link, uint32_t number) : Worker(&link), m_link(link), m_number(number) {}

    void send(Job job) override
    {
        if (m_link.m_status.state == LinkStatus::State::Closed) {
            const Failure failure =
                holding(job) ? Failure{.reason = outOfReachMessage(m_link.m_remote)} : m_link.failure();
            return QTimer::singleShot(0, this, [this, failure] { fail(failure); });
        }
        // The device panel samples for as long as it is open, with nobody there.
        const auto isUse = []<class Kind>(const Kind &) {
            return AnsweredJob<Kind> && !std::is_same_v<Kind, SampleJob>;
        };
        isBusy = isBusy || std::visit(isUse, job);
        m_link.m_mailbox->post(ChannelOrder{m_number, std::move(job)});
    }

    void close() override
    {
        if (m_link.m_channels.erase(m_number) == 0)
            return;
        rest();
        m_link.m_mailbox->post(ChannelClose{m_number});
        deleteLater();
    }

    Link *link() const override { return &m_link; }

    void take(const ChannelReply &message)
    {
        if (const auto *progress = std::get_if<run::Progress>(&message.reply)) {
            if (progress->isWaiting) {
                isBusy = !*progress->isWaiting;
                m_link.noteUse();
            }
            emit progressed(*progress);
            return;
        }
        rest();
        emit done(std::get<Done>(message.reply));
    }

    void fail(const Failure &failure)
    {
        if (!m_link.m_channels.contains(m_number))
            return;
        close();
        emit lost(failure);
    }

    bool isBusy = false;

private:
    void rest()
    {
        if (std::exchange(isBusy, false))
            m_link.noteUse();
    }

    Link &m_link;
    uint32_t m_number;
};

Link::Link(const Remote &remote, const QString &program, bool staysWarm, QObject *parent)
    : QObject(parent), m_remote(remote),
      m_staysWarm(staysWarm), m_status{LinkStatus::State::Connecting,
                                       phrase("Logging in to {}…", remote.name.toStdString())},
      m_session(std::make_unique<Session>(remote)),
      m_mailbox(std::make_shared<Mailbox>(this, m_session.get(), outOfReachMessage(remote)))
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    if (!remote.usesTerminal) {
        m_prompts = std::make_unique<Prompts>([this](const QString &question) {
            if (m_status.state != LinkStatus::State::Closed)
                emit prompted(question);
        });
        m_prompts->offerTo(environment, program);
    }
    m_idle.setSingleShot(true);
    m_idle.callOnTimeout(this, &Link::closeIfIdle);

    Session *session = m_session.get();
    connect(session, &Session::changed, this, &Link::setStatus);
    connect(session, &Session::sending, this, &Link::sending);
    connect(session, &Session::used, this, &Link::noteUse);
    connect(session, &Session::received, this, [this](const std::shared_ptr<const FromHub> &message) {
        const auto *reply = std::get_if<ChannelReply>(message.get());
        const auto *loss = std::get_if<ChannelLoss>(message.get());
        const auto channel = m_channels.find(reply ? reply->channel : loss->channel);
        if (channel != m_channels.end() && reply)
            channel->second->take(*reply);
        else if (channel != m_channels.end())
            channel->second->fail({.reason = loss->reason, .lastErrors = loss->lastErrors});
    });
    // The prompts go only now, because ssh would take a missing answer for an empty password, and try that.
    connect(session, &Session::ended, this, [this] {
        m_prompts.reset();
        endThread();
    });
    session->moveToThread(&m_thread);
    m_thread.start();
    QMetaObject::invokeMethod(session,
                              [session, mailbox = m_mailbox, environment] { session->start(mailbox, environment); });
}

Link::~Link()
{
    m_mailbox->close();
    endThread();
}

void Link::endThread()
{
    if (!m_thread.isRunning())
        return;
    QMetaObject::invokeMethod(m_session.get(), &Session::finish, Qt::BlockingQueuedConnection);
    m_thread.quit();
    m_thread.wait();
    m_session.reset();
}

Link *Link::holding(Job &job)
{
    const run::Request *request = requestOf(job);
    const HeldValues *held = request ? HeldValues::behindRecording(*request) : nullptr;
    return held ? held->mailbox().link() : nullptr;
}

Worker *Link::startWorker()
{
    ++m_lastChannel;
    if (m_staysWarm)
        m_mailbox->post(ChannelOrder{m_lastChannel, WarmJob{}});
    return m_channels[m_lastChannel] = new Channel(*this, m_lastChannel);
}

void Link::answerPrompt(const QString &text)
{
    if (m_prompts)
        m_prompts->answer(text);
}

void Link::close()
{
    setStatus({.text = phrase("The link to {} was closed.", m_remote.name.toStdString())});
}

Failure Link::failure() const
{
    return {.reason = m_status.text, .lastErrors = m_status.details, .isLinkLost = true};
}

void Link::setStatus(const LinkStatus &status)
{
    if (m_status.state == LinkStatus::State::Closed)
        return;
    m_status = status;
    if (status.state == LinkStatus::State::Open)
        m_prompts.reset();
    noteUse();
    if (status.state == LinkStatus::State::Closed) {
        m_mailbox->close();
        QMetaObject::invokeMethod(m_session.get(), &Session::close);
        // Each failure may start another worker, or close one.
        for (const auto &[number, channel] : std::map(m_channels)) {
            if (m_channels.contains(number))
                channel->fail(failure());
        }
    }
    emit statusChanged();
}

void Link::noteUse()
{
    if (m_status.state == LinkStatus::State::Open && m_remote.idleSeconds > 0)
        m_idle.start(int(m_remote.idleSeconds * 1000));
}

void Link::closeIfIdle()
{
    if (std::ranges::none_of(m_channels, [](const auto &entry) { return entry.second->isBusy; }))
        setStatus({.text = phrase("{} was idle, so the link was closed and its GPU is free for others. The next run "
                                  "connects again.",
                                  m_remote.name.toStdString()),
                   .cause = LinkStatus::Cause::Idleness});
}

} // namespace wg::worker
