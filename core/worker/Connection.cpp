#include "core/worker/Connection.h"

#include "core/os/Process.h"

#include <QProcess>
#include <QTimer>

#include <fmt/core.h>

#include <cstring>
#include <utility>

namespace wg::worker {
namespace {

constexpr int farewellMilliseconds = 3000;

std::string silenceMessage(const Command &command)
{
    if (!command.isRemote)
        return fmt::format("{} did not start as a worker: install Warpglass again.", command.program.toStdString());
    return fmt::format("No worker answered `{} {}`: check that the command can log in, and that Warpglass is installed "
                       "there, with warpglass-cli on the PATH.",
                       command.program.toStdString(), command.arguments.join(' ').toStdString());
}

} // namespace

Connection::Connection(const Command &command, QObject *parent)
    : QObject(parent), m_command(command), m_process(new QProcess(this))
{
    connect(m_process, &QProcess::readyReadStandardOutput, this, &Connection::read);
    connect(m_process, &QProcess::readyReadStandardError, this,
            [this] { m_errors = (m_errors + m_process->readAllStandardError()).right(1000); });
    connect(m_process, &QProcess::finished, this, [this] {
        if (!m_isGreeted)
            fail(silenceMessage(m_command));
        fail(m_command.isRemote ? "The remote worker was lost: the link dropped, or the worker was killed or crashed."
                                : "");
        deleteLater();
    });
    // Queued, because start() itself may report it.
    connect(
        m_process, &QProcess::errorOccurred, this,
        [this](QProcess::ProcessError error) {
            if (error != QProcess::FailedToStart)
                return;
            fail(fmt::format("Could not start {}: {}.", m_command.program.toStdString(),
                             m_process->errorString().toStdString()));
            deleteLater();
        },
        Qt::QueuedConnection);
    // That is where ssh and Slurm say what they are waiting for.
    if (command.isRemote)
        m_process->setProcessChannelMode(QProcess::ForwardedErrorChannel);
    m_process->start(command.program, command.arguments);
}

Connection::~Connection()
{
    m_process->disconnect(this);
    kill();
    if (m_command.isRemote && !m_process->waitForFinished(m_isGreeted ? farewellMilliseconds : 0))
        m_process->terminate();
    m_process->waitForFinished(farewellMilliseconds);
}

void Connection::send(Job job)
{
    if (m_process->state() == QProcess::NotRunning)
        return;
    Order order{std::move(job)};
    std::erase_if(m_mapped, [](const auto &entry) { return entry.second.expired(); });
    for (const auto &entry : m_mapped)
        order.heldMemory.push_back(entry.first);
    if (run::Request *request = requestOf(order.job); request && m_command.isRemote) {
        if (request->delivery == run::Delivery::Shared)
            request->delivery = run::Delivery::Copied;
        try {
            if (!request->path.empty())
                order.files = attachmentsOf(*request);
        } catch (const Error &error) {
            return QTimer::singleShot(0, this, [this, reason = std::string(error.what())] { fail(reason); });
        }
    }
    m_process->write(QByteArray::fromStdString(frame(order)));
}

void Connection::close()
{
    m_isOpen = false;
    kill();
}

void Connection::kill()
{
    if (!m_command.isRemote)
        return os::killWorker(m_process->processId());
    // A worker ends with its input. A command that has not got that far, such as a queued job, must withdraw it.
    m_process->closeWriteChannel();
    QTimer::singleShot(m_isGreeted ? farewellMilliseconds : 0, m_process, &QProcess::terminate);
}

void Connection::fail(const std::string &reason)
{
    if (!m_isOpen)
        return;
    close();
    emit lost(reason, m_errors.trimmed().toStdString());
}

/// Whatever comes first, such as a login banner, is skipped.
bool Connection::readGreeting()
{
    const qsizetype start = m_input.indexOf(greetingStart.data());
    const qsizetype end = start < 0 ? -1 : m_input.indexOf('\n', start);
    if (end < 0) {
        m_input = m_input.right(1000);
        return false;
    }
    const QByteArray line = m_input.mid(start, end + 1 - start);
    const QByteArray ours = QByteArray::fromStdString(greeting());
    m_input.remove(0, end + 1);
    m_isGreeted = true;
    if (line != ours)
        fail(fmt::format("The worker is Warpglass {}, and this is {}: install the same release on both sides.",
                         line.trimmed().split(' ').last().toStdString(),
                         ours.trimmed().split(' ').last().toStdString()));
    return true;
}

void Connection::read()
{
    m_input += m_process->readAllStandardOutput();
    if (!m_isGreeted && !readGreeting())
        return;
    FrameLength length = 0;
    while (m_isOpen && size_t(m_input.size()) >= sizeof length) {
        std::memcpy(&length, m_input.constData(), sizeof length);
        if (length > std::max<uint64_t>(m_input.capacity(), 1 << 24) && length > os::availableMemory() / 2)
            return fail("The worker's answer is too large for this machine's memory.");
        const qsizetype frameBytes = qsizetype{sizeof length} + qsizetype(length);
        if (m_input.size() < frameBytes)
            return m_input.reserve(frameBytes);
        // It leaves the input first, because a slot may run an event loop that comes back here.
        const QByteArray whole = std::exchange(m_input, m_input.mid(frameBytes));
        dispatch({whole.constData() + sizeof length, length});
    }
}

void Connection::dispatch(std::string_view payload)
{
    Reply reply;
    SharedValues mapped;
    try {
        reply = readReply(payload, m_command.isRemote ? nullptr : &mapped);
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
