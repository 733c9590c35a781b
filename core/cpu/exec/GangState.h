#pragma once

#include "core/cpu/Observer.h"
#include "core/cpu/exec/BranchMemo.h"
#include "core/cpu/exec/LaunchState.h"
#include "core/cpu/exec/PatternAlgebra.h"
#include "core/cpu/exec/PendingSums.h"
#include "core/cpu/exec/Scheduler.h"

namespace wg::cpu {

/// What the gangs of one worker share. It serves any launch of its program that has its shape.
struct Workshop {
    Workshop(const Program &program, const GangShape &shape)
        : program(program), shape(shape), patterns(simd, shape), algebra(simd, program, patterns),
          branches(simd, program, patterns)
    {}

    const Program &program;
    const GangShape shape;
    const Simd simd;
    Patterns patterns;
    PatternAlgebra algebra;
    BranchMemo branches;
    PendingSums pendingSums;
    std::vector<Value> constants; ///< By slot, as a gang of the last launch started with them.
};

/// What the parts of a Gang have in common.
struct GangState {
    explicit GangState(Workshop &workshop)
        : workshop(workshop), simd(workshop.simd), registers(simd, workshop.program, workshop.shape.lanes()),
          scheduler(simd, workshop.program, registers)
    {}

    const Lanes &active() const { return scheduler.active(); }
    ThreadId threadOf(unsigned lane) const;

    /// Gives the active lanes of `slot` the values in a row.
    void assign(Slot slot, const void *row)
    {
        simd.copy(registers.row(slot), row, registers.width(slot), scheduler.writable(slot));
        registers[slot] = Value::inRow();
    }

    /// Tells the observer, if it watches `op`.
    void announceBefore(const Op &op) const;
    void announceAfter(const Op &op) const;

    /// Whether one of `lanes` reaches the watchpoint, with `bytes` at `base + offsets[lane]` in the region. `pattern`
    /// is that of the offsets, or null.
    bool meetsWatchpoint(const Region &region, bool writes, int64_t base, int64_t bytes, const int32_t *offsets,
                         const Pattern *pattern, const Lanes &lanes) const;

    /// "Thread 3 of block 2", to start a sentence.
    std::string nameOf(unsigned lane) const;
    Finding findingAt(FindingKind kind, const Op &op, unsigned lane, std::string message) const;
    [[noreturn]] void fail(FindingKind kind, const Op &op, unsigned lane, std::string message) const;

    Workshop &workshop;
    const Simd &simd;
    Registers registers;
    Scheduler scheduler;
    LaunchState *launch = nullptr;
    std::unique_ptr<Observer> observer;
    const Watchpoint *watchpoint = nullptr;
    bool hasMetWatchpoint = false; ///< A trace would have, so the rest of the block is interpreted.
    Dim3 firstBlock{0, 0, 0};
    bool hasFaulted = false;
    bool hasStored = false; ///< To global or shared memory, since this was last cleared.
};

} // namespace wg::cpu
