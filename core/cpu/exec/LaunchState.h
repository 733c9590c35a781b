#pragma once

#include "core/cpu/memory/Region.h"
#include "core/device/Device.h"

#include <atomic>
#include <map>
#include <mutex>
#include <thread>

namespace wg::cpu {

class Memory;
struct Observation;
struct Program;

/// Thrown by a gang to end its launch.
struct Fault {
    Finding finding;
};

/// What the threads that work on one launch share.
class LaunchState
{
public:
    /// What a launch may print; the rest is dropped, as on a GPU.
    static constexpr size_t maxOutputBytes = 1 << 20;

    LaunchState(const Program &program, Memory &memory, const device::Launch &launch,
                const device::LaunchControl &control, const Observation *observation);
    ~LaunchState();

    const Program &program;
    Memory &memory;
    const Dim3 grid;
    const Observation *observation; ///< Null if there is none.
    std::vector<char> watched;      ///< By op, if there is one.
    std::vector<Region> sharedRegions;
    Region parameters;
    uint64_t gridWorkspace = 0;

    uint64_t blocksToRun() const { return m_blocksToRun; }
    uint64_t blocksDone() const { return m_blocksDone.load(std::memory_order_relaxed); }
    void finishBlocks(uint64_t count) { m_blocksDone.fetch_add(count, std::memory_order_relaxed); }

    bool hasEnded() const { return m_ended.load(std::memory_order_relaxed); }
    /// Called now and then by each thread. Reports progress, ends the launch if it was stopped, and says why it is
    /// out of time, if it is.
    std::optional<std::string> poll();

    /// Notes a fault, and lets the launch go on for a moment, so that a short one shows what its other threads do.
    /// Of several faults, that of the earliest block is kept.
    void failSoon(Finding finding);
    /// Each of these ends the launch at once.
    void fail(Finding finding);
    void fail(std::exception_ptr exception);

    bool acceptsOutput() const { return m_outputBytes.load(std::memory_order_relaxed) <= maxOutputBytes; }
    void print(Dim3 block, std::string_view text);

    /// Once every thread has left.
    device::LaunchResult result();

private:
    using Clock = std::chrono::steady_clock;

    const device::LaunchControl &m_control;
    const uint64_t m_blocksToRun;
    std::vector<std::byte> m_parameterBytes;
    const std::thread::id m_launchingThread = std::this_thread::get_id();
    const Clock::time_point m_start = Clock::now();
    Clock::time_point m_lastReport = m_start;

    alignas(64) std::atomic<bool> m_ended = false;
    std::atomic<Clock::time_point> m_endAfterFault = Clock::time_point::max();
    std::atomic<size_t> m_outputBytes = 0;
    alignas(64) std::atomic<uint64_t> m_blocksDone = 0;
    std::atomic<uint64_t> m_blocksDoneWhenSeen = 0;
    std::atomic<Clock::time_point> m_lastProgress = m_start;

    std::mutex m_mutex;
    std::optional<Finding> m_fault;
    std::exception_ptr m_exception;
    std::map<uint64_t, std::string> m_outputByBlock;
};

} // namespace wg::cpu
