#include "core/worker/server/Hub.h"

#include "core/language/Language.h"
#include "core/worker/Workers.h"
#include "core/worker/server/Holdings.h"
#include "core/worker/server/HubStreams.h"
#include "core/worker/server/Mirror.h"

#include <QCoreApplication>
#include <QThreadPool>

#include <csignal>

namespace wg::worker {
namespace {

constexpr double tickSeconds = 0.25;

/// Slurm asks so when a job's time is up, and the lab's files must not stay behind on its node.
volatile std::sig_atomic_t isToldToEnd = 0;

class Hub : public QObject
{
public:
    Hub();

private:
    struct Seat {
        Connection *worker = nullptr;
        std::vector<std::string> outputs;
        std::optional<Mirror::Inventory> filesBefore; ///< While a program runs that may write some.
    };

    void receive(const std::optional<QByteArray> &payload);
    void send(const FromHub &message);
    void tick();
    [[noreturn]] void end();
    Mirror &mirror() { return m_mirror ? *m_mirror : m_mirror.emplace(); }
    Connection *startWorker(uint32_t channel);
    void finish(uint32_t channel, const Done &done);

    void take(const Hello &hello);
    void take(const Beat &) {}
    void take(const FileCopy &copy);
    void take(ChannelOrder &order);
    void take(const ChannelClose &close);
    void take(const Question &question);
    void take(const Withdrawal &withdrawal);
    void take(const Release &release) { m_holdings.release(release.handle); }

    std::optional<Mirror> m_mirror;
    Holdings m_holdings;
    std::map<uint32_t, Seat> m_seats;
    std::map<uint64_t, std::stop_source> m_questions;
    double m_patienceSeconds = Remote().patienceSeconds;
    double m_silentSeconds = 0;
    double m_quietSeconds = 0; ///< Since the last beat that it sent.
    QTimer m_ticks;
    HubStreams m_streams{[this](const std::optional<QByteArray> &payload) {
        QMetaObject::invokeMethod(this, [this, payload] { receive(payload); });
    }};
};

Hub::Hub()
{
    std::signal(SIGTERM, [](int) { isToldToEnd = 1; });
    // A job often has one core, and a quick question must not wait for a slow one.
    QThreadPool::globalInstance()->setMaxThreadCount(4);
    m_ticks.callOnTimeout(this, &Hub::tick);
    m_ticks.start(int(tickSeconds * 1000));
}

/// Ticks are counted rather than time, which also passes while a job is suspended.
void Hub::tick()
{
    m_silentSeconds = m_streams.hasHeard() ? 0 : m_silentSeconds + tickSeconds;
    if (isToldToEnd || m_silentSeconds > 2 * m_patienceSeconds)
        end();
    m_quietSeconds += tickSeconds;
    if (m_quietSeconds >= m_patienceSeconds / 6) {
        m_quietSeconds = 0;
        send(Beat{});
    }
}

void Hub::end()
{
    qDeleteAll(findChildren<Worker *>());
    m_mirror.reset();
    std::_Exit(0);
}

void Hub::receive(const std::optional<QByteArray> &payload)
{
    if (!payload)
        end();
    try {
        ToHub message =
            readToHub(*payload, {[this](const std::string &handle, uint64_t) { return m_holdings.valuesAt(handle); }});
        std::visit([this](auto &kind) { take(kind); }, message);
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        end();
    }
}

void Hub::send(const FromHub &message)
{
    m_streams.send(
        frame(message, {[this](const run::Values &values) { return m_holdings.hold(values); },
                        [this](const std::string &text) { return m_mirror ? m_mirror->restore(text) : text; }}));
}

void Hub::take(const Hello &hello)
{
    m_patienceSeconds = hello.patienceSeconds;
    language::use({QString::fromStdString(hello.language)});
}

void Hub::take(const FileCopy &copy)
{
    mirror().store(copy);
    for (auto &[channel, seat] : m_seats) {
        if (seat.filesBefore && copy.bytes)
            (*seat.filesBefore)[copy.path] = mirror().inventory()[copy.path];
    }
}

Connection *Hub::startWorker(uint32_t channel)
{
    auto *worker = new Connection(localCommand({}), this);
    connect(worker, &Worker::progressed, this, [this, channel](const run::Progress &progress) {
        send(ChannelReply{channel, progress});
    });
    connect(worker, &Worker::done, this, [this, channel](const Done &done) { finish(channel, done); });
    connect(worker, &Worker::lost, this, [this, channel](const Failure &failure) {
        m_seats.erase(channel);
        send(ChannelLoss{channel, failure.reason, failure.lastErrors});
    });
    return worker;
}

void Hub::take(ChannelOrder &order)
{
    Seat &seat = m_seats[order.channel];
    if (!seat.worker)
        seat.worker = startWorker(order.channel);
    if (run::Request *request = requestOf(order.job)) {
        mirror().redirect(order);
        m_holdings.complete(*request);
        seat.outputs = order.outputs;
        seat.filesBefore =
            std::holds_alternative<RunJob>(order.job) ? std::optional(mirror().inventory()) : std::nullopt;
    }
    seat.worker->send(std::move(order.job));
}

void Hub::finish(uint32_t channel, const Done &done)
{
    ChannelReply reply{channel, done};
    m_holdings.prepare(reply);
    const Seat &seat = m_seats.at(channel);
    if (const auto *report = std::get_if<run::Report>(&done.answer); report && report->program && seat.filesBefore)
        mirror().collect(*seat.filesBefore, seat.outputs, reply);
    send(reply);
}

void Hub::take(const ChannelClose &close)
{
    if (const auto seat = m_seats.extract(close.channel))
        seat.mapped().worker->close();
}

void Hub::take(const Question &question)
{
    const uint64_t number = question.number;
    if (const auto *bytes = std::get_if<BytesQuestion>(&question.what))
        return send(Response{number, bytesFor(*bytes)});
    const auto &plane = std::get<PlaneQuestion>(question.what);
    QThreadPool::globalInstance()->start([this, number, responder = m_holdings.responderFor(plane), query = plane.query,
                                          stop = m_questions[number].get_token()] {
        QMetaObject::invokeMethod(this, [this, number, answer = responder->answer(query, stop)] {
            if (m_questions.erase(number) > 0)
                send(Response{number, answer});
        });
    });
}

void Hub::take(const Withdrawal &withdrawal)
{
    if (auto question = m_questions.extract(withdrawal.number))
        question.mapped().request_stop();
}

} // namespace

void serveLink()
{
    Hub hub;
    std::_Exit(QCoreApplication::exec());
}

} // namespace wg::worker
