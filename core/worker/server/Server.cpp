#include "core/worker/server/Server.h"

#include "core/base/Phrase.h"
#include "core/os/Process.h"
#include "core/run/engine/Jobs.h"
#include "core/run/engine/Replays.h"
#include "core/worker/Connection.h"
#include "core/worker/Frames.h"
#include "core/worker/server/Hub.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

namespace wg::worker {
namespace {

constexpr uint64_t maxOrderBytes = uint64_t{1} << 31;
constexpr uint64_t maxCompilerBytes = uint64_t{4} << 30;

class Server
{
public:
    [[noreturn]] void serve();

private:
    void listen();
    void take(Order order);
    Order nextOrder();
    void guardCompiler();
    void write(const std::string &bytes);
    void reply(const Reply &reply);
    [[noreturn]] void giveUp(const std::string &reason);
    [[noreturn]] void end();
    void carryOut(Order order);
    /// Runs and checks take every core, and the window must still draw.
    void giveWay();

    Answer answer(const WarmJob &job);
    Answer answer(const CompileJob &job);
    Answer answer(const PrepareJob &job);
    Answer answer(const RunJob &job);
    Answer answer(const CheckJob &job);
    Answer answer(const ReplayJob &job) { return m_replays.answer(job.request, job.run, job.query, m_progress); }
    Answer answer(const InputJob &) { return {}; } // take() has dealt with it.
    Answer answer(const DevicesJob &) { return run::listDevices(); }
    Answer answer(const DoctorJob &) { return run::examineInstallation(); }
    Answer answer(const BandwidthJob &job) { return run::measureBandwidth(m_bench, job.device); }
    Answer answer(const SampleJob &job) { return gpu::liveFigures(job.pciBusId); }

    const os::Streams m_streams = os::becomeWorker();
    std::mutex m_ordering;
    std::condition_variable m_ordered;
    std::deque<Order> m_orders;
    std::mutex m_writing;
    std::atomic<bool> m_isCompiling = false;
    run::Workbench m_bench;
    run::Replays m_replays{m_bench};
    SharedValues m_lent;
    bool m_servesWindow = false;
    const run::ProgressSink m_progress = [this](const run::Progress &progress) { reply(progress); };
};

void Server::serve()
{
    write(greeting());
    std::thread(&Server::listen, this).detach();
    std::thread(&Server::guardCompiler, this).detach();
    try {
        for (;;)
            carryOut(nextOrder());
    } catch (const std::bad_alloc &) {
        giveUp(phrase("This machine ran out of memory. Make the buffers smaller, or close other programs."));
    } catch (const std::exception &error) {
        giveUp(phrase("The worker could not go on: {}", error.what()));
    }
}

/// On its own thread, so that the client's end is noticed even in the middle of an endless job.
void Server::listen()
{
    FrameLength length = 0;
    while (std::fread(&length, sizeof length, 1, m_streams.in) == 1 && length <= maxOrderBytes) {
        std::string payload(length, '\0');
        if (std::fread(payload.data(), 1, length, m_streams.in) != length)
            break;
        try {
            take(readOrder(payload));
        } catch (const std::exception &error) {
            giveUp(phrase("The worker could not go on: {}", error.what()));
        }
    }
    end();
}

void Server::take(Order order)
{
    if (auto *input = std::get_if<InputJob>(&order.job))
        return m_bench.input.add(std::move(input->text));
    const std::lock_guard lock(m_ordering);
    m_orders.push_back(std::move(order));
    m_ordered.notify_one();
}

Order Server::nextOrder()
{
    std::unique_lock lock(m_ordering);
    m_ordered.wait(lock, [this] { return !m_orders.empty(); });
    Order order = std::move(m_orders.front());
    m_orders.pop_front();
    return order;
}

/// A runaway compile can take all of a machine's memory long before its time is up.
void Server::guardCompiler()
{
    using namespace std::chrono_literals;
    for (;;) {
        m_isCompiling.wait(false);
        std::this_thread::sleep_for(200ms);
        const uint64_t start = os::usedMemory();
        const uint64_t limit = std::min(maxCompilerBytes, os::availableMemory() / 4 * 3);
        for (; m_isCompiling; std::this_thread::sleep_for(100ms)) {
            if (os::usedMemory() > start + limit && m_isCompiling)
                giveUp(phrase("The compiler was stopped when it had taken {} of memory. Look for a template or a macro "
                              "that expands without end, or a huge array with an initialiser.",
                              run::formatBytes(limit)));
        }
    }
}

void Server::write(const std::string &bytes)
{
    const std::lock_guard lock(m_writing);
    if (std::fwrite(bytes.data(), 1, bytes.size(), m_streams.out) != bytes.size() || std::fflush(m_streams.out) != 0)
        end();
}

void Server::reply(const Reply &reply)
{
    const auto *progress = std::get_if<run::Progress>(&reply);
    m_isCompiling = progress && progress->stage == run::Progress::Stage::Compiling;
    m_isCompiling.notify_one();
    write(frame(reply, m_lent));
}

void Server::giveUp(const std::string &reason)
{
    reply(GivenUp{reason});
    end();
}

void Server::end()
{
    os::endWorker();
}

void Server::carryOut(Order order)
{
    std::erase_if(m_lent, [&](const auto &entry) { return std::ranges::count(order.heldMemory, entry.first) == 0; });
    Answer result = std::visit([this](const auto &job) { return answer(job); }, order.job);
    if (!std::holds_alternative<WarmJob>(order.job))
        reply(Done{std::move(result), m_bench.isSpent()});
    if (m_bench.pool.idleBytes() > 0)
        m_bench.pool.trim(m_servesWindow ? os::availableMemory() / 8 : 0);
}

Answer Server::answer(const WarmJob &job)
{
    m_servesWindow = true;
    compile::warmUp();
    if (!job.device.empty())
        run::prepareRun(m_bench, {.device = job.device}, [](const run::Progress &) {});
    return {};
}

Answer Server::answer(const CompileJob &job)
{
    return run::compileLab(m_bench, job.request, m_progress);
}

Answer Server::answer(const PrepareJob &job)
{
    (job.isForChecks ? run::prepareChecks : run::prepareRun)(m_bench, job.request, m_progress);
    return {};
}

void Server::giveWay()
{
    if (m_servesWindow)
        os::lowerWorkerPriority();
}

Answer Server::answer(const RunJob &job)
{
    giveWay();
    return run::runLab(m_bench, job.request, m_progress);
}

Answer Server::answer(const CheckJob &job)
{
    giveWay();
    return run::checkLab(m_bench, job.request, m_progress);
}

} // namespace

void serve()
{
    if (!qEnvironmentVariableIsSet(localWorkerVariable))
        serveLink();
    Server().serve();
}

} // namespace wg::worker
