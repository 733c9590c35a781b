#include "core/worker/Replayer.h"

#include "core/base/Phrase.h"
#include "core/worker/Workers.h"

namespace wg::worker {

struct Replayer::Private {
    struct Question {
        const void *asker;
        replay::Query query;
        Reply reply; ///< Empty once nobody wants the answer.
    };

    Private(Replayer &replayer, const QString &program)
        : replayer(replayer),
          lane([this, program] { return new Connection(localCommand({.program = program}), &owner); }, false)
    {
        patience.setSingleShot(true);
        patience.callOnTimeout([this] {
            lane.cancel();
            current.reset();
            advance();
        });
    }

    void advance()
    {
        if (!current && !waiting.empty()) {
            current = std::move(waiting.front());
            waiting.pop_front();
            Task task = makeTask(
                ReplayJob{request, run, current->query}, [this](const replay::Answer &answer) { deliver(answer); },
                [](const Failure &failure) { return replay::Failure{{failure.diagnostic()}}; });
            task.timeoutSeconds = request.timeoutSeconds;
            task.onProgress = [this](const run::Progress &progress) { emit replayer.progressed(progress); };
            lane.submit(std::move(task));
        }
        if (std::exchange(isBusy, current.has_value()) != current.has_value())
            emit replayer.busyChanged(isBusy);
    }

    void deliver(const replay::Answer &answer)
    {
        patience.stop();
        if (const Reply reply = std::exchange(current, std::nullopt)->reply)
            reply(answer);
        advance();
    }

    /// A short wait for an unwanted answer costs less than losing the worker, with its build and its traces.
    void abandonCurrent()
    {
        constexpr int patienceMilliseconds = 400;
        current->reply = nullptr;
        if (!patience.isActive())
            patience.start(patienceMilliseconds);
    }

    void drop(const void *asker)
    {
        std::erase_if(waiting, [asker](const Question &question) { return question.asker == asker; });
        if (current && current->asker == asker)
            abandonCurrent();
    }

    Replayer &replayer;
    QObject owner; ///< Of the connections. It outlives the lane.
    Lane lane;
    run::Request request;
    uint64_t run = 0;
    std::optional<Question> current;
    std::deque<Question> waiting;
    QTimer patience;
    bool isBusy = false;
};

Replayer::Replayer(const QString &program, QObject *parent)
    : QObject(parent), m_private(std::make_unique<Private>(*this, program))
{}

Replayer::~Replayer() = default;

void Replayer::setRun(const run::Request &request)
{
    m_private->request = request;
    ++m_private->run;
    m_private->waiting.clear();
    if (m_private->current)
        m_private->abandonCurrent();
}

void Replayer::ask(const void *asker, replay::Query query, Reply reply)
{
    m_private->drop(asker);
    m_private->waiting.push_back({asker, std::move(query), std::move(reply)});
    m_private->advance();
}

void Replayer::forget(const void *asker)
{
    m_private->drop(asker);
}

void Replayer::stop()
{
    std::deque<Private::Question> questions = std::exchange(m_private->waiting, {});
    if (m_private->current) {
        questions.push_front(*std::exchange(m_private->current, std::nullopt));
        m_private->patience.stop();
        m_private->lane.cancel();
    }
    m_private->advance();
    for (const Private::Question &question : questions)
        if (question.reply)
            question.reply(
                replay::Failure{{{.severity = Severity::Note, .message = phrase("The replay was stopped.")}}});
}

bool Replayer::isBusy() const
{
    return m_private->isBusy;
}

} // namespace wg::worker
