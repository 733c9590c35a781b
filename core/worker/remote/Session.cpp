#include "core/worker/remote/Session.h"

#include "core/base/Phrase.h"
#include "core/language/Language.h"
#include "core/worker/Frames.h"
#include "core/worker/remote/HeldValues.h"
#include "core/worker/remote/Login.h"

#include <QProcess>
#include <QTimer>

#include <cstdio>

namespace wg::worker {
namespace {

constexpr int farewellMilliseconds = 3000;
constexpr int beatsOfPatience = 6;

std::string lastLinesOf(const QByteArray &errors)
{
    const QStringList lines = QString::fromUtf8(errors).remove('\r').split('\n', Qt::SkipEmptyParts);
    return lines.mid(std::max<qsizetype>(0, lines.size() - 2)).join('\n').right(400).toStdString();
}

} // namespace

void Session::start(std::shared_ptr<Mailbox> mailbox, const QProcessEnvironment &environment)
{
    m_mailbox = std::move(mailbox);
    m_process = new QProcess(this);
    connect(m_process, &QProcess::readyReadStandardOutput, this, &Session::read);
    connect(m_process, &QProcess::readyReadStandardError, this, &Session::readErrors);
    connect(m_process, &QProcess::bytesWritten, this, &Session::flush);
    connect(m_process, &QProcess::finished, this, [this](int exitCode) {
        fail(m_isGreeted ? phrase("The link to {} was lost: the network dropped, or the job there was ended.",
                                  m_remote.name.toStdString())
                         : loginFailure(m_remote, exitCode, m_errors));
        emit ended();
    });
    connect(m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error != QProcess::FailedToStart)
            return;
        fail(phrase("Could not start {}: {}.", m_process->program().toStdString(),
                    m_process->errorString().toStdString()));
        emit ended();
    });
    write(Hello{m_remote.patienceSeconds, language::current().toStdString()});
    const Login login = loginFor(m_remote.command);
    m_process->setProcessEnvironment(environment);
    m_process->start(login.command.program, login.command.arguments);
    if (m_process->state() != QProcess::NotRunning)
        m_process->write(login.firstInput);
}

void Session::close()
{
    if (std::exchange(m_isClosed, true))
        return;
    m_outbox = {};
    m_mailbox->close(); // The link's own thread may be waiting in it.
    // A hub ends with its input. A command that has not got that far, such as a queued job, must withdraw it.
    m_process->closeWriteChannel();
    QTimer::singleShot(m_isGreeted ? farewellMilliseconds : 0, m_process, &QProcess::terminate);
    QTimer::singleShot(m_isGreeted ? 2 * farewellMilliseconds : farewellMilliseconds / 3, m_process, &QProcess::kill);
}

void Session::finish()
{
    close();
    if (m_process->state() != QProcess::NotRunning &&
        !m_process->waitForFinished(m_isGreeted ? farewellMilliseconds : 0)) {
        m_process->terminate();
        if (!m_process->waitForFinished(farewellMilliseconds / 3)) {
            m_process->kill();
            m_process->waitForFinished();
        }
    }
    qDeleteAll(QObjectList(children()));
}

void Session::fail(const std::string &reason)
{
    if (m_isClosed)
        return;
    close();
    emit changed({.text = reason, .details = lastLinesOf(m_errors), .cause = LinkStatus::Cause::Failure});
}

void Session::send(const ToHub &message)
{
    if (m_isClosed)
        return;
    if (const auto *order = std::get_if<ChannelOrder>(&message))
        return sendOrder(*order);
    if (std::holds_alternative<Question>(message))
        emit used();
    write(message);
}

void Session::sendOrder(ChannelOrder order)
{
    try {
        for (FileCopy &copy : m_attachments.prepare(order))
            write(std::move(copy));
        if (run::Request *request = requestOf(order.job)) {
            if (request->delivery == run::Delivery::None)
                m_valuelessChannels.insert(order.channel);
            else
                m_valuelessChannels.erase(order.channel);
            if (auto &recording = request->program.recording; HeldValues::behindRecording(*request))
                recording = std::make_shared<program::Recording>(program::Recording{.data = recording->data});
        }
        write(order);
    } catch (const Error &error) {
        emit received(std::make_shared<FromHub>(ChannelLoss{order.channel, error.what()}));
    }
}

void Session::write(const ToHub &message)
{
    const auto handleOf = [](const run::Values &values) {
        const HeldValues *held = HeldValues::behind(values);
        return held ? held->handle() : std::string();
    };
    m_outbox.add(frame(message, {handleOf}));
    flush();
}

/// No packet goes before the greeting, since a full pipe would keep a queued job from seeing the end of its input.
void Session::flush()
{
    while (m_isGreeted && !m_isClosed && !m_outbox.isEmpty() && m_process->bytesToWrite() < qint64(maxPacketBytes))
        m_process->write(pack(m_outbox.take()));
    if (m_isGreeted && m_outbox.waitingBytes() > maxPacketBytes) {
        const int percent = int(m_outbox.fractionTaken() * 100);
        if (std::exchange(m_percentSent, percent) != percent)
            emit sending(m_outbox.fractionTaken());
    }
}

void Session::beat()
{
    if (++m_silentBeats > beatsOfPatience)
        fail(phrase("The link to {} was lost: nothing came from there for {:g} s.", m_remote.name.toStdString(),
                    m_remote.patienceSeconds));
    send(Beat{});
}

void Session::readErrors()
{
    const QByteArray text = m_process->readAllStandardError();
    if (m_remote.usesTerminal)
        std::fwrite(text.constData(), 1, text.size(), stderr);
    m_errors = (m_errors + text).right(4000);
    const std::optional<std::string> job = queuedJobIn(m_errors);
    if (m_isGreeted || m_isClosed || std::exchange(m_queuedJob, job) == job)
        return;
    const std::string name = m_remote.name.toStdString();
    emit changed(
        job ? LinkStatus{LinkStatus::State::Queued, phrase("Waiting in the queue of {} as job {}…", name, *job)}
            : LinkStatus{LinkStatus::State::Connecting, phrase("Starting the job on {}…", name)});
}

bool Session::readGreeting()
{
    const std::optional<std::string> line = takeGreeting(m_packets);
    if (!line)
        return false;
    m_isGreeted = true;
    m_errors.clear();
    if (*line != greeting()) {
        fail(releaseMismatch(m_remote, *line));
        return false;
    }
    auto *beats = new QTimer(this);
    beats->callOnTimeout(this, &Session::beat);
    beats->start(int(m_remote.patienceSeconds * 1000 / beatsOfPatience));
    emit changed({LinkStatus::State::Open});
    flush();
    return true;
}

void Session::read()
{
    const QByteArray bytes = m_process->readAllStandardOutput();
    if (m_isClosed)
        return;
    m_silentBeats = 0;
    m_packets += bytes;
    if (!m_isGreeted && !readGreeting())
        return;
    const Reading reading{
        [this](const std::string &handle, uint64_t size) { return HeldValues::standIn(m_mailbox, handle, size); },
        [this](std::string &path) { m_attachments.vet(path); }};
    try {
        while (const std::optional<QByteArray> packet = takePayload(m_packets, maxPacketBytes)) {
            m_frames += unpack(*packet);
            while (const std::optional<QByteArray> payload = takePayload(m_frames, maxFromHubBytes))
                take(readFromHub(*payload, reading));
        }
    } catch (const Error &error) {
        fail(phrase("The link to {} was closed. {}", m_remote.name.toStdString(), error.what()));
    } catch (const std::bad_alloc &) {
        fail(phrase("The link to {} was closed: what came from there is too large for this machine's memory.",
                    m_remote.name.toStdString()));
    }
}

void Session::take(FromHub message)
{
    if (auto *response = std::get_if<Response>(&message))
        return m_mailbox->deliver(std::move(*response));
    if (auto *reply = std::get_if<ChannelReply>(&message))
        accept(*reply);
    if (!std::holds_alternative<Beat>(message))
        emit received(std::make_shared<FromHub>(std::move(message)));
}

/// Holds a report to what only one from another machine could break, and takes in what came with it.
void Session::accept(ChannelReply &reply)
{
    auto *done = std::get_if<Done>(&reply.reply);
    auto *report = done ? std::get_if<run::Report>(&done->answer) : nullptr;
    if (!report)
        return;
    for (const run::Buffer &buffer : report->buffers) {
        // Files are named after buffers.
        requireIntact(buffer.name.find_first_of("/\\\n") == std::string::npos);
        requireIntact(!buffer.diff || (buffer.device && buffer.host) || m_valuelessChannels.contains(reply.channel));
    }
    // So that its sources are never compiled here, where they could include any file.
    if (const auto recording = report->program ? report->program->recording : nullptr)
        requireIntact(recording->data.size() == 1 && HeldValues::behind(recording->data.front()));

    for (const Excerpt &excerpt : std::exchange(reply.excerpts, {})) {
        requireIntact(HeldValues::behind(excerpt.values));
        HeldValues::behind(excerpt.values)->store(excerpt.offset, excerpt.bytes);
    }
    for (const FileCopy &output : std::exchange(reply.outputs, {})) {
        requireIntact(m_attachments.isOutput(reply.channel, output));
        try {
            m_attachments.writeOutput(output);
        } catch (const Error &error) {
            report->compilation.diagnostics.push_back(error.diagnostic());
        }
    }
}

} // namespace wg::worker
