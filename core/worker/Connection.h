#pragma once

#include "core/worker/Worker.h"

#include <QStringList>

class QProcess;

namespace wg::worker {

/// Set for a worker whose client is on its own machine. Without it, `warpglass-cli worker` serves a link.
inline constexpr const char *localWorkerVariable = "WARPGLASS_LOCAL_WORKER";

struct Command {
    QString program;
    QStringList arguments;
};

/// A worker on this machine, which shares its buffers.
class Connection : public Worker
{
public:
    Connection(const Command &command, QObject *parent);
    ~Connection() override;

    void send(Job job) override;
    void close() override;
    bool isOpen() const { return m_isOpen; }

private:
    void read();
    void dispatch(const QByteArray &payload);
    void fail(const std::string &reason);

    Command m_command;
    QProcess *m_process;
    QByteArray m_input;
    QByteArray m_errors;
    std::map<std::string, std::weak_ptr<const os::Memory>> m_mapped;
    bool m_isGreeted = false;
    bool m_isOpen = true;
};

} // namespace wg::worker
