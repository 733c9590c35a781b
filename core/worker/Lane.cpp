#include "core/worker/Lane.h"

namespace wg::worker {
namespace {

using Stage = run::Progress::Stage;

constexpr double compileLimitSeconds = 60;
/// The worker keeps its own deadline, and can then name a line. This is how long it has to do so.
constexpr double reportingSeconds = 1.5;
/// Waiting this long for an outdated job costs less than losing a worker's warmth.
constexpr int graceMilliseconds = 400;

} // namespace

std::string Failure::message() const
{
    const bool wasCompiling = progress.stage == Stage::Compiling;
    if (timedOutAfter && wasCompiling)
        return phrase("The compiler was stopped after {:g} s. Look for a template or a macro that expands without "
                      "end, or a huge array with an initialiser.",
                      *timedOutAfter);
    if (timedOutAfter && progress.stage == Stage::HostCode)
        return phrase("The host function was still going after {:g} s, and was stopped.", *timedOutAfter);
    if (timedOutAfter)
        return phrase("The run was still going after {:g} s, and was stopped.", *timedOutAfter);
    if (!reason.empty())
        return reason;
    if (progress.stage == Stage::HostCode)
        return phrase("The host function crashed or ended its process. Look for an index outside a buffer, endless "
                      "recursion, a failed assert or a call of exit().");
    if (wasCompiling)
        return phrase("The compiler's process ended unexpectedly: it was killed, ran out of memory or crashed. Run "
                      "again to start a new one.");
    return phrase("The worker process ended unexpectedly: it was killed, ran out of memory or crashed. Run again to "
                  "start a new one.");
}

Diagnostic Failure::diagnostic() const
{
    Diagnostic diagnostic{.message = message()};
    if (!lastErrors.empty())
        diagnostic.notes.push_back(lastErrors);
    return diagnostic;
}

Lane::Lane(std::function<Connection *()> startWorker, bool restarts, Route route)
    : m_startWorker(std::move(startWorker)), m_restarts(restarts), m_route(std::move(route))
{
    m_limit.setSingleShot(true);
    m_limit.setTimerType(Qt::PreciseTimer);
    m_grace.setSingleShot(true);
    connect(&m_limit, &QTimer::timeout, this, [this] { fail({.timedOutAfter = m_limitSeconds}); });
    connect(&m_grace, &QTimer::timeout, this, &Lane::dropIfOvertaken);
}

void Lane::submit(Task task)
{
    task.link = Link::holding(task.job);
    if (!task.link && m_route)
        task.link = m_route(task.job);
    std::erase_if(m_waiting, [](const Task &waiting) { return waiting.isDisposable; });
    if (m_current && m_current->isDisposable)
        *m_current = {
            .job = std::move(m_current->job), .timeoutSeconds = m_current->timeoutSeconds, .isDisposable = true};
    m_waiting.push_back(std::move(task));
    dropIfOvertaken();
    advance();
}

void Lane::cancel()
{
    m_waiting.clear();
    if (m_current && (!m_current->isDisposable || m_current->onAnswer)) {
        takeCurrent();
        dropWorker();
    }
}

void Lane::sendInput(std::string text)
{
    if (m_current && m_worker)
        m_worker->send(InputJob{std::move(text)});
}

void Lane::dropIfOvertaken()
{
    if (!m_current || !m_current->isDisposable || m_waiting.empty() || m_progress.stage == Stage::Starting ||
        m_grace.isActive())
        return;
    const run::Request *next = requestOf(m_waiting.front().job);
    if (const auto *preparing = std::get_if<PrepareJob>(&m_current->job);
        preparing && next && next->source == preparing->request.source)
        return;
    takeCurrent();
    dropWorker();
    advance();
}

void Lane::advance()
{
    if (m_current || m_waiting.empty())
        return;
    m_current = std::move(m_waiting.front());
    m_waiting.pop_front();
    m_progress = {};
    m_resends = 0;
    m_link = m_current->link;
    if (m_worker && m_worker->link() != m_link)
        std::exchange(m_worker, nullptr)->close();
    if (!m_worker)
        adoptWorker();
    m_worker->send(m_current->job);
}

void Lane::adoptWorker()
{
    m_worker = m_link ? m_link->startWorker() : m_startWorker();
    connect(m_worker, &Worker::progressed, this, &Lane::onProgress);
    connect(m_worker, &Worker::done, this, &Lane::onDone);
    connect(m_worker, &Worker::lost, this, &Lane::onLost);
}

void Lane::dropWorker()
{
    if (m_worker)
        m_worker->close();
    m_worker = nullptr;
    if (m_restarts)
        adoptWorker();
}

Task Lane::takeCurrent()
{
    m_limit.stop();
    m_grace.stop();
    return *std::exchange(m_current, std::nullopt);
}

void Lane::onProgress(const run::Progress &progress)
{
    if (!m_current)
        return;
    const auto limitTo = [this](double seconds, double extra) {
        m_limitSeconds = seconds;
        m_limit.start(int(std::min(seconds + extra, 2e6) * 1000));
    };
    if (m_progress.stage == Stage::Starting)
        m_grace.start(graceMilliseconds);
    if (progress.stage == Stage::Compiling) {
        limitTo(m_current->timeoutSeconds.value_or(compileLimitSeconds), 0);
    } else if (m_progress.stage <= Stage::Compiling) {
        m_limit.stop();
        if (m_current->timeoutSeconds)
            limitTo(*m_current->timeoutSeconds, reportingSeconds);
    }
    const auto device = progress.device ? progress.device : m_progress.device;
    m_progress = progress;
    m_progress.device = device;
    if (const run::ProgressSink sink = m_current->onProgress)
        sink(progress);
}

void Lane::onDone(const Done &done)
{
    if (!m_current)
        return;
    const Task task = takeCurrent();
    // The answer goes first, because starting a worker takes a moment.
    const QPointer<Worker> spent = done.isSpent ? std::exchange(m_worker, nullptr) : nullptr;
    if (spent)
        spent->close();
    if (task.onAnswer)
        task.onAnswer(done.answer);
    if (!m_worker && m_restarts)
        adoptWorker();
    advance();
}

void Lane::onLost(const Failure &failure)
{
    // With no task to fail, it is not replaced now: a worker that cannot start would be replaced for ever.
    m_worker = nullptr;
    if (!m_current)
        return;
    // One that was started ahead of need may have died unnoticed, and so may the spare. Neither has begun the task.
    const bool neverBegan = m_restarts && !m_link && failure.reason.empty() && m_progress.stage == Stage::Starting;
    if (!neverBegan || ++m_resends > 2)
        return fail(failure);
    adoptWorker();
    m_worker->send(m_current->job);
}

void Lane::fail(Failure failure)
{
    failure.progress = m_progress;
    const Task task = takeCurrent();
    dropWorker();
    if (task.onFailure)
        task.onFailure(failure);
    advance();
}

} // namespace wg::worker
