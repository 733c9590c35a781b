#include "core/worker/server/Server.h"

#include "core/os/Process.h"
#include "core/run/engine/Jobs.h"
#include "core/worker/Protocol.h"

#include <fmt/core.h>

#include <tbb/concurrent_queue.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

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
    void guardCompiler();
    void write(const std::string &bytes);
    void reply(const Reply &reply);
    [[noreturn]] void giveUp(const std::string &reason);
    void carryOut(const Order &order);

    Answer answer(const WarmJob &job);
    Answer answer(const CompileJob &job);
    Answer answer(const PrepareJob &job);
    Answer answer(const RunJob &job) { return run::runLab(m_bench, job.request, m_progress); }
    Answer answer(const CheckJob &job);
    Answer answer(const DevicesJob &) { return run::listDevices(); }
    Answer answer(const DoctorJob &) { return run::examineInstallation(); }
    Answer answer(const BandwidthJob &job) { return run::measureBandwidth(m_bench, job.device); }
    Answer answer(const SampleJob &job) { return gpu::liveFigures(job.pciBusId); }

    const os::Streams m_streams = os::becomeWorker();
    tbb::concurrent_bounded_queue<std::string> m_orders;
    std::mutex m_writing;
    std::atomic<bool> m_isCompiling = false;
    run::Workbench m_bench;
    SharedValues m_lent;
    const run::ProgressSink m_progress = [this](const run::Progress &progress) { reply(progress); };
};

void Server::serve()
{
    write(greeting());
    std::thread(&Server::listen, this).detach();
    std::thread(&Server::guardCompiler, this).detach();
    try {
        for (std::string payload;;) {
            m_orders.pop(payload);
            carryOut(readOrder(payload));
        }
    } catch (const std::bad_alloc &) {
        giveUp("This machine ran out of memory. Make the buffers smaller, or close other programs.");
    } catch (const std::exception &error) {
        giveUp(fmt::format("The worker could not go on: {}", error.what()));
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
        m_orders.push(std::move(payload));
    }
    os::endWorker();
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
                giveUp(fmt::format("The compiler was stopped when it had taken {} of memory. Look for a template or a "
                                   "macro that expands without end, or a huge array with an initialiser.",
                                   run::formatBytes(limit)));
        }
    }
}

void Server::write(const std::string &bytes)
{
    const std::lock_guard lock(m_writing);
    if (std::fwrite(bytes.data(), 1, bytes.size(), m_streams.out) != bytes.size() || std::fflush(m_streams.out) != 0)
        os::endWorker();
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
    os::endWorker();
}

void Server::carryOut(const Order &order)
{
    std::erase_if(m_lent, [&](const auto &entry) { return std::ranges::count(order.heldMemory, entry.first) == 0; });
    Answer result = std::visit([this](const auto &job) { return answer(job); }, order.job);
    if (!std::holds_alternative<WarmJob>(order.job))
        reply(Done{std::move(result), m_bench.isSpent()});
    if (m_bench.pool.idleBytes() > 0)
        m_bench.pool.trim(os::availableMemory() / 8);
}

Answer Server::answer(const WarmJob &job)
{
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
    if (job.isForChecks)
        os::lowerWorkerPriority();
    (job.isForChecks ? run::prepareChecks : run::prepareRun)(m_bench, job.request, m_progress);
    return {};
}

Answer Server::answer(const CheckJob &job)
{
    os::lowerWorkerPriority();
    return run::checkLab(m_bench, job.request, m_progress);
}

} // namespace

void serve()
{
    Server().serve();
}

} // namespace wg::worker
