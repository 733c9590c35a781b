#pragma once

#include "core/check/Sampling.h"
#include "core/check/report/Scene.h"
#include "core/check/watch/WatchedLaunch.h"

namespace wg::cpu {
class CpuDevice;
}

namespace wg::check {

/// Runs the blocks of one launch under all the checks, batch by batch, for as long as a budget of work lasts.
class CheckedLaunch
{
public:
    struct Outcome {
        device::LaunchResult result;
        std::vector<Finding> findings; ///< The fault too.
        std::optional<Finding> unfinished;
        bool wasCutShort = false; ///< Some blocks ran in part, so the buffers are of no further use.
        uint64_t checkedBlocks = 0;
        uint64_t work = 0;
    };

    /// The arrays must have begun the launch. Without a `budget`, all blocks run.
    CheckedLaunch(cpu::CpuDevice &device, const Scene &scene, Arrays &arrays, std::optional<uint64_t> budget);

    Outcome run(const device::LaunchControl &control);
    /// Instead of run(): runs one block, to learn where it goes wrong.
    Outcome runOnly(uint64_t block, const device::LaunchControl &control);
    /// The blocks that have not run.
    const BlockOrder &rest() const { return m_order; }

private:
    bool needsOneWorker() const;
    uint64_t plannedBlocks() const;
    uint64_t nextBatchSize() const;
    void runBatch(const device::LaunchControl &control, Outcome &outcome);
    void runBlocks(std::span<const uint64_t> blocks, const device::LaunchControl &control, Outcome &outcome);
    void placeInUsersCode(Finding &fault) const;
    void conclude(Outcome &outcome);

    cpu::CpuDevice &m_device;
    const Scene &m_scene;
    std::optional<uint64_t> m_budget;
    WatchedLaunch m_watched;
    BlockOrder m_order;
};

} // namespace wg::check
