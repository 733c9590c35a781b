#include "core/worker/Connection.h"

#include "core/base/Phrase.h"
#include "core/os/Process.h"
#include "core/worker/Frames.h"

#include <QProcess>
#include <QTimer>

#include <utility>

namespace wg::worker {

Connection::Connection(const Command &command, QObject *parent)
    : Worker(parent), m_command(command), m_process(new QProcess(this))
{
    connect(m_process, &QProcess::readyReadStandardOutput, this, &Connection::read);
    connect(m_process, &QProcess::readyReadStandardError, this,
            [this] { m_errors = (m_errors + m_process->readAllStandardError()).right(1000); });
    connect(m_process, &QProcess::finished, this, [this] {
        fail(m_isGreeted
                 ? ""
                 : phrase("{} did not start as a worker: install Warpglass again.", m_command.program.toStdString()));
        deleteLater();
    });
    // Queued, because start() itself may report it.
    connect(
        m_process, &QProcess::errorOccurred, this,
        [this](QProcess::ProcessError error) {
            if (error != QProcess::FailedToStart)
                return;
            fail(phrase("Could not start {}: {}.", m_command.program.toStdString(),
                        m_process->errorString().toStdString()));
            deleteLater();
        },
        Qt::QueuedConnection);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(localWorkerVariable, "1");
    m_process->setProcessEnvironment(environment);
    m_process->start(command.program, command.arguments);
}

Connection::~Connection()
{
    m_process->disconnect(this);
    os::killWorker(m_process->processId());
    m_process->waitForFinished(3000);
}

void Connection::send(Job job)
{
    if (m_process->state() == QProcess::NotRunning)
        return;
    Order order{std::move(job)};
    std::erase_if(m_mapped, [](const auto &entry) { return entry.second.expired(); });
    for (const auto &entry : m_mapped)
        order.heldMemory.push_back(entry.first);
    try {
        m_process->write(QByteArray::fromStdString(frame(order)));
    } catch (const Error &error) {
        QTimer::singleShot(0, this, [this, reason = std::string(error.what())] { fail(reason); });
    }
}

void Connection::close()
{
    m_isOpen = false;
    os::killWorker(m_process->processId());
}

void Connection::fail(const std::string &reason)
{
    if (!m_isOpen)
        return;
    Connection::close();
    emit lost({.reason = reason, .lastErrors = m_errors.trimmed().toStdString()});
}

void Connection::read()
{
    m_input += m_process->readAllStandardOutput();
    if (!m_isGreeted) {
        const std::optional<std::string> line = takeGreeting(m_input);
        m_isGreeted = line.has_value();
        if (line && *line != greeting())
            fail(phrase("The worker is Warpglass {}, and this is {}: install Warpglass again.", releaseIn(*line),
                        releaseIn(greeting())));
    }
    // A payload leaves the input first, because a slot may run an event loop that comes back here.
    while (m_isOpen && m_isGreeted) {
        std::optional<QByteArray> payload;
        try {
            payload = takePayload(m_input, UINT64_MAX);
        } catch (const Error &error) {
            fail(error.what());
        }
        if (!payload)
            return;
        dispatch(*payload);
    }
}

void Connection::dispatch(const QByteArray &payload)
{
    Reply reply;
    SharedValues mapped;
    try {
        reply = readReply({payload.constData(), size_t(payload.size())}, mapped);
    } catch (const Error &error) {
        return fail(error.what());
    }
    for (const auto &[handle, values] : std::exchange(mapped, {}))
        m_mapped[handle] = values;

    if (const auto *progress = std::get_if<run::Progress>(&reply))
        emit progressed(*progress);
    else if (const auto *finished = std::get_if<Done>(&reply))
        emit done(*finished);
    else
        fail(std::get<GivenUp>(reply).reason);
}

} // namespace wg::worker
