#pragma once

#include "core/replay/engine/Witness.h"
#include "core/replay/engine/profile/Cost.h"
#include "core/replay/engine/profile/Merges.h"

#include <mutex>

namespace wg::replay {

/// What one op has done.
struct OpTally {
    uint64_t warps = 0; ///< Counted only at the first op of a straight run.
    uint64_t lanes = 0;
    Counts counts;
    std::array<uint64_t, 3> laneAccesses{}; ///< To global memory: loads, stores and atomics.
    std::optional<WarpAccess> worst;
    const Array *worstArray = nullptr;

    void offer(const WarpAccess &access, const Array *array, Dim3 grid);
};

/// What the counters of one launch share. The take outlives it.
struct LaunchTally {
    LaunchTally(const Take &take, bool countsMemory, bool countsThreads);

    const Take &take;
    const check::Kernel &kernel;
    bool countsMemory;
    bool countsThreads;
    std::vector<bool> startsRun; ///< By op: threads can come to it other than from the op before.
    std::vector<Merge> merges;
    /// By region, a mark for each sector: 1 if it was read, and then as many for those written. Any thread sets them.
    std::map<uint64_t, std::vector<uint8_t>> touched;

    std::mutex mutex; ///< For the rest.
    std::vector<OpTally> ops;
    std::array<ThreadPeak, 3> peaks;
};

/// Counts what blocks do, and adds that to the launch's tally when it ends.
class Counter final : public Witness
{
public:
    explicit Counter(LaunchTally &launch);
    ~Counter() override;

    static bool watches(const LaunchTally &launch, const cpu::Op &op);

    void blockStarted(cpu::BlockView &view) override;
    void blockFinished() override;
    void before(const cpu::Op &op, const cpu::LaneMask &lanes) override;
    void access(const cpu::Access &access) override;

private:
    /// What an access of the whole block came to. Most come again and again, at other places in their array.
    struct Outcome {
        const int32_t *offsets = nullptr;
        const cpu::Region *region = nullptr;
        cpu::LaneMask lanes;
        Counts counts;
        std::vector<int64_t> sectors; ///< From the multiple of `period` below the access's base.
    };

    static constexpr int64_t period = bankCount * bankBytes;

    OpTally &tallyOf(const cpu::Op &op, unsigned lane);
    void measure(const cpu::Access &access, int64_t base, Outcome &outcome, OpTally &tally);

    LaunchTally &m_launch;
    unsigned m_warps;
    std::vector<OpTally> m_ops;
    std::vector<std::vector<std::unique_ptr<Outcome>>> m_outcomes; ///< By op, and by base within a period.
    Outcome m_passing;
    std::array<std::vector<uint64_t>, 3> m_byThread;
    std::array<ThreadPeak, 3> m_peaks;
};

} // namespace wg::replay
