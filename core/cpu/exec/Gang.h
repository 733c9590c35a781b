#pragma once

#include "core/cpu/exec/Barriers.h"
#include "core/cpu/exec/MemoryUnit.h"
#include "core/cpu/exec/WarpUnit.h"
#include "core/cpu/trace/Tracer.h"

namespace wg::cpu {

/// Interprets a program for one gang of blocks at a time. For one thread.
class Gang : public BlockView
{
public:
    enum class Outcome : uint8_t {
        Finished,
        Stalled, ///< It is waiting for another block. Run it again later.
        Ended,   ///< The launch has ended.
    };

    explicit Gang(Workshop &workshop);

    /// Between these two it serves one launch.
    void attach(LaunchState &launch);
    void detach();

    /// `threads` are those of its blocks that the grid has.
    void start(Dim3 firstBlock, const Lanes &threads);
    /// Throws Fault.
    Outcome run();
    /// Whether it has run for long enough, since start(), to look at the clock.
    bool hasPaused() const { return m_pauses != 0; }

    Dim3 blockIndex() const override { return m_state.firstBlock; }
    const LaneMask &living() const override { return m_state.scheduler.living(); }
    uint64_t value(Slot slot, unsigned lane) const override { return m_state.registers.lane(slot, lane); }
    LaneMask predicate(Slot slot) const override;
    bool isUniform(Slot slot) const override { return m_state.registers[slot].isUniform(); }
    bool peek(uint64_t address, unsigned lane, std::span<std::byte> bytes) const override
    {
        return m_memory.peek(address, lane, bytes);
    }
    std::shared_ptr<const Snapshot> save(const Op &next) const override;
    void abandon() override { m_abandoned = true; }

private:
    /// How often a loop stops to see whether the launch is to end.
    static constexpr int64_t opsBetweenPauses = 1 << 15;

    // Gang.cpp. Functions that give an op give the next to run, or null when run() is to return m_outcome.
    template <bool observed, bool traced>
    void interpret();
    void move(Slot to, Slot from);
    void compute(const Op &op);
    bool computeWithoutRows(const Op &op, const Value *inputs, bool hasRow);
    void enter(const Op &op);
    void readClock(const Op &op);

    // Snapshot.cpp. The gang has not run yet.
    void restore(const Snapshot &snapshot);

    // GangControl.cpp
    const Op *jump(const Op &from, const Op *to);
    const Op *branch(const Op &op);
    const BranchMemo::Parting *knownParting(const Op &comparison);
    const Op *branchAsKnown(const Op &op, const BranchMemo::Parting &parting);
    const Op *diverge(const Op &op, const Lanes &whereSet, const Lanes &whereClear);
    const Op *jumpByValue(const Op &op);
    const Op *destinationOf(const Op &op, unsigned lane) const;
    void leaveAt(const Lanes &lanes, const Op *op);
    const Op *pause(const Op &from, const Op *to);
    const Op *switchThreads();
    [[noreturn]] void failStuck() const;

    GangState m_state;
    const Program &m_program;
    MemoryUnit m_memory;
    Barriers m_barriers;
    WarpUnit m_warps;
    Tracer m_tracer;
    std::vector<std::pair<Slot, uint32_t Dim3::*>> m_blockIndexSlots;
    BranchMemo::Parting m_parting;
    const Op *m_next = nullptr;
    Outcome m_outcome = Outcome::Finished;
    bool m_abandoned = false;
    int64_t m_opsUntilPause = 0;
    uint32_t m_pauses = 0;
    uint32_t m_yields = 0;
    uint64_t m_clock = 0;
};

} // namespace wg::cpu
