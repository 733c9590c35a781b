#pragma once

#include "core/worker/Protocol.h"

#include <QObject>
#include <QStringList>

class QProcess;

namespace wg::worker {

struct Command {
    QString program;
    QStringList arguments;
    bool isRemote = false;
};

/// One worker process. It belongs to its parent's thread, and is deleted only by close() or with its parent.
class Connection : public QObject
{
    Q_OBJECT

public:
    Connection(const Command &command, QObject *parent);
    ~Connection() override;

    void send(Job job);
    /// Kills the worker, and deletes this once it is gone. No signal follows.
    void close();
    bool isOpen() const { return m_isOpen; }

signals:
    void progressed(const wg::run::Progress &progress);
    void done(const wg::worker::Done &done);
    /// The worker is gone. `reason` is a sentence if the cause is known, and empty after a crash or a kill.
    void lost(const std::string &reason, const std::string &lastErrors);

private:
    void read();
    bool readGreeting();
    void dispatch(std::string_view payload);
    void fail(const std::string &reason);
    void kill();

    Command m_command;
    QProcess *m_process;
    QByteArray m_input;
    QByteArray m_errors;
    std::map<std::string, std::weak_ptr<const os::Memory>> m_mapped;
    bool m_isGreeted = false;
    bool m_isOpen = true;
};

} // namespace wg::worker
