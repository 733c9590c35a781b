#include "core/cpu/launch/Launcher.h"

#include "core/cpu/launch/Worker.h"
#include "core/cpu/program/Program.h"

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <numeric>

namespace wg::cpu {
namespace {

/// Wider gangs spread the cost of each op over more threads, while narrower ones keep their rows in the first cache.
uint32_t blocksPerGang(const Program &program, const GangShape &shape, uint64_t blocks, unsigned workers)
{
    constexpr uint64_t privateBytes = 256 * 1024;
    constexpr uint64_t fewestLanes = 128;
    constexpr uint64_t wantedLanes = maxLanes;
    const uint64_t bytesPerBlock = shape.sharedStride + uint64_t{program.stackBytes} * shape.blockLanes;
    const uint64_t forEveryWorker = std::max(blocks / (uint64_t{workers} * 4), fewestLanes / shape.blockLanes);
    return uint32_t(std::max<uint64_t>(1, std::min({wantedLanes / shape.blockLanes, forEveryWorker,
                                                    privateBytes / std::max<uint64_t>(bytesPerBlock, 1)})));
}

GangShape shapeFor(const Program &program, const device::Launch &launch, bool blockByBlock, unsigned workers)
{
    const auto threads = uint32_t(launch.block.volume());
    const auto sharedStride = uint32_t(roundUp(program.sharedRegions.front().offset + launch.dynamicSharedBytes, 64));
    // A chunk that straddled two blocks' shared memory could not be loaded as one vector.
    const unsigned grain = program.usesWarps ? warpLanes : sharedStride != 0 && threads > chunkLanes ? chunkLanes : 1;
    const auto blockLanes = uint32_t(roundUp(threads, grain));
    GangShape shape{
        .block = launch.block, .blockLanes = blockLanes, .stretch = blockLanes, .sharedStride = sharedStride};
    if (blockByBlock || program.needsOwnBlock)
        return shape;
    uint32_t left = blocksPerGang(program, shape, launch.grid.volume(), workers);
    for (const auto axis : {&Dim3::x, &Dim3::y, &Dim3::z}) {
        shape.blocks.*axis = std::min(left, launch.grid.*axis);
        if (axis == &Dim3::x && grain == 1) {
            shape.stretch = launch.block.x;
            if (const uint32_t forWholeChunks = chunkLanes / std::gcd(chunkLanes, shape.stretch);
                shape.blocks.x > forWholeChunks)
                shape.blocks.x -= shape.blocks.x % forWholeChunks;
        }
        left /= shape.blocks.*axis;
    }
    return shape;
}

} // namespace

Launcher::Launcher(const Program &program, Memory &memory) : m_program(program), m_memory(memory) {}

Launcher::~Launcher() = default;

unsigned Launcher::coreCount()
{
    return unsigned(tbb::this_task_arena::max_concurrency());
}

device::LaunchResult Launcher::launch(const device::Launch &launch, const device::LaunchControl &control,
                                      const Observation *observation)
{
    LaunchState state(m_program, m_memory, launch, control, observation);
    const unsigned cores =
        observation && observation->workers ? std::min(observation->workers, coreCount()) : coreCount();
    const GangShape shape =
        shapeFor(m_program, launch, observation && (observation->makeObserver || !observation->blocks.empty()), cores);
    GangQueue queue(launch.grid, shape, observation ? observation->blocks : std::span<const uint64_t>(), cores,
                    m_program.polls);
    const size_t workers = std::min<uint64_t>(cores, queue.size());
    m_workers.resize(std::max(m_workers.size(), workers));
    const auto work = [&](size_t index) {
        std::unique_ptr<Worker> &worker = m_workers[index];
        if (!worker || !worker->suits(shape))
            worker = std::make_unique<Worker>(m_program, shape);
        worker->work(state, queue);
    };
    tbb::task_group helpers;
    for (size_t index = 1; index < workers; ++index)
        helpers.run([&work, index] { work(index); });
    helpers.run_and_wait([&] { work(0); });
    return state.result();
}

} // namespace wg::cpu
