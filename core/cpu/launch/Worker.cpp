#include "core/cpu/launch/Worker.h"

#include "core/cpu/program/Program.h"
#include "core/cpu/program/SourceLine.h"

#include <algorithm>
#include <utility>

namespace wg::cpu {
namespace {

/// How many threads one worker keeps in flight while they wait for later blocks. An H100 holds this many in all.
constexpr size_t maxResidentLanes = 132 * 2048;

/// Whether a thread could tell how far another has come.
bool watchesOthers(const Program &program)
{
    return std::any_of(program.ops.begin(), program.ops.end(),
                       [](const Op &op) { return op.polls || op.kind == OpKind::Fence; });
}

} // namespace

bool Worker::suits(const GangShape &shape) const
{
    return m_workshop.shape == shape && !m_workshop.patterns.isFull();
}

void Worker::work(LaunchState &launch, GangQueue &queue) noexcept
{
    try {
        m_workshop.pendingSums.start(!launch.observation && !watchesOthers(launch.program));
        m_workshop.algebra.forgive();
        runAll(launch, queue);
    } catch (Fault &fault) {
        launch.fail(std::move(fault.finding));
    } catch (...) {
        launch.fail(std::current_exception());
    }
    m_workshop.pendingSums.settleAll();
    for (const auto &gang : m_gangs)
        gang->detach();
    // An observed launch must not find what an earlier one has left in the stacks.
    m_gangs.resize(std::min<size_t>(m_gangs.size(), launch.observation ? 0 : 1));
    m_attached = 0;
    m_idle.clear();
    m_running.clear();
    m_batch = {};
    m_unreportedBlocks = 0;
}

/// A gang that waits for another block stays in flight. While no block anywhere finishes, more are started beside it,
/// since on a GPU the block that it waits for would be resident too.
void Worker::runAll(LaunchState &launch, GangQueue &queue)
{
    const size_t maxRunning = maxResidentLanes / m_workshop.shape.lanes();
    uint64_t blocksDone = 0;
    while (!launch.hasEnded() && (!m_running.empty() || startNext(launch, queue))) {
        const size_t finished = std::erase_if(m_running, [&](const Running &running) {
            if (launch.hasEnded() || running.gang->run() != Gang::Outcome::Finished)
                return false;
            m_idle.push_back(running.gang);
            m_unreportedBlocks += running.blocks;
            // Quick gangs are reported a batch at a time, to spare the shared counter.
            if (running.gang->hasPaused())
                launch.finishBlocks(std::exchange(m_unreportedBlocks, 0));
            return true;
        });
        if (m_running.empty())
            continue;
        launch.finishBlocks(std::exchange(m_unreportedBlocks, 0));
        const uint64_t doneBefore = std::exchange(blocksDone, launch.blocksDone());
        const bool isStuck = doneBefore == blocksDone;
        size_t wanted = std::min(isStuck ? m_running.size() / 2 + 1 : finished, maxRunning - m_running.size());
        while (wanted > 0 && startNext(launch, queue))
            --wanted;
        std::this_thread::yield();
    }
}

bool Worker::startNext(LaunchState &launch, GangQueue &queue)
{
    if (m_batch.next == m_batch.end) {
        m_batch = queue.take();
        launch.finishBlocks(std::exchange(m_unreportedBlocks, 0));
        if (m_batch.next == m_batch.end)
            return false;
        if (const std::optional<std::string> reason = launch.poll()) {
            const SourceLine place = sourceLineOf(launch.program, launch.program.ops.back());
            throw Fault{{.kind = FindingKind::Timeout, .file = place.file, .line = place.line, .message = *reason}};
        }
    }
    if (m_idle.empty()) {
        if (m_attached == m_gangs.size())
            m_gangs.push_back(std::make_unique<Gang>(m_workshop));
        m_idle.push_back(m_gangs[m_attached++].get());
        m_idle.back()->attach(launch);
    }
    const GangQueue::Placement placement = queue.placementOf(m_batch.next++);
    m_running.push_back({m_idle.back(), placement.blocks.volume()});
    m_idle.pop_back();
    m_running.back().gang->start(placement.firstBlock, threadsOf(placement.blocks));
    return true;
}

const Lanes &Worker::threadsOf(Dim3 blocks)
{
    if (blocks == m_workshop.shape.blocks)
        return m_workshop.patterns.threads();
    if (std::exchange(m_edgeBlocks, blocks) != blocks) {
        m_edgeThreads.mask = m_workshop.shape.threadsWithin(blocks);
        m_workshop.simd.summarise(m_edgeThreads);
    }
    return m_edgeThreads;
}

} // namespace wg::cpu
