#pragma once

#include "core/cpu/exec/Gang.h"
#include "core/cpu/launch/GangQueue.h"

namespace wg::cpu {

/// One core's share of a launch. It can be kept for the next launch of the same program and shape.
class Worker
{
public:
    Worker(const Program &program, const GangShape &shape) : m_workshop(program, shape) {}

    bool suits(const GangShape &shape) const;
    /// Runs gangs until there are none left or the launch has ended. Whatever goes wrong is told to `launch`.
    void work(LaunchState &launch, GangQueue &queue) noexcept;

private:
    struct Running {
        Gang *gang;
        uint64_t blocks;
    };

    void runAll(LaunchState &launch, GangQueue &queue);
    bool startNext(LaunchState &launch, GangQueue &queue);
    const Lanes &threadsOf(Dim3 blocks);

    Workshop m_workshop;
    std::vector<std::unique_ptr<Gang>> m_gangs;
    size_t m_attached = 0;
    std::vector<Gang *> m_idle;
    std::vector<Running> m_running;
    GangQueue::Batch m_batch;
    uint64_t m_unreportedBlocks = 0;
    Dim3 m_edgeBlocks{0, 0, 0};
    Lanes m_edgeThreads;
};

} // namespace wg::cpu
