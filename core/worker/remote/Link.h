#pragma once

#include "core/worker/Remote.h"
#include "core/worker/Worker.h"

#include <QThread>
#include <QTimer>

namespace wg::worker {

class Mailbox;
class Prompts;
class Session;

/// One login to a remote, and so one job in its queue, which all the workers there share. It connects at once, and once
/// closed it stays so. It lives on one thread with an event loop, and only its destructor blocks.
class Link : public QObject
{
    Q_OBJECT

public:
    /// `program` is this machine's warpglass-cli. `staysWarm` is as in ClientOptions.
    Link(const Remote &remote, const QString &program, bool staysWarm, QObject *parent);
    ~Link() override;

    /// The one whose hub holds the job's recording, if there is one. Only it can do that job.
    static Link *holding(Job &job);

    /// If the link is closed, the worker is lost as soon as it gets a job.
    Worker *startWorker();
    const LinkStatus &status() const { return m_status; }
    void answerPrompt(const QString &text);
    /// At the user's wish.
    void close();

signals:
    void statusChanged();
    void sending(double fraction);
    void prompted(const QString &question);

private:
    class Channel;

    void setStatus(const LinkStatus &status);
    void endThread();
    void noteUse();
    void closeIfIdle();
    Failure failure() const;

    Remote m_remote;
    bool m_staysWarm;
    LinkStatus m_status;
    QThread m_thread;
    std::unique_ptr<Session> m_session;
    std::shared_ptr<Mailbox> m_mailbox;
    std::unique_ptr<Prompts> m_prompts;
    std::map<uint32_t, Channel *> m_channels;
    uint32_t m_lastChannel = 0;
    QTimer m_idle;
};

} // namespace wg::worker
