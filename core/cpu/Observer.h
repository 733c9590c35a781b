#pragma once

#include "core/base/Dim3.h"
#include "core/cpu/memory/Region.h"
#include "core/cpu/program/LaneMask.h"
#include "core/cpu/program/Op.h"

#include <functional>
#include <memory>
#include <optional>

namespace wg::cpu {

struct Program;
struct Snapshot;

/// About how much memory it takes.
size_t bytesOf(const Snapshot &snapshot);

/// The block that an observer watches. A lane is a thread's linear index in it.
class BlockView
{
public:
    virtual ~BlockView() = default;

    virtual Dim3 blockIndex() const = 0;
    /// The threads that have not exited.
    virtual const LaneMask &living() const = 0;
    /// Valid for the active lanes' operands of the op at hand.
    virtual uint64_t value(Slot slot, unsigned lane) const = 0;
    /// The lanes in which a predicate is true; valid likewise.
    virtual LaneMask predicate(Slot slot) const = 0;
    /// Whether `slot` is known to hold one value in all active lanes.
    virtual bool isUniform(Slot slot) const = 0;
    /// Reads at a generic address as this thread would, unobserved. False if that is out of bounds.
    virtual bool peek(uint64_t address, unsigned lane, std::span<std::byte> bytes) const = 0;
    /// All of the block but global memory, for Observation::resumesFrom. Only within Observer::before, with its op.
    virtual std::shared_ptr<const Snapshot> save(const Op &next) const = 0;
    /// Ends this block after the op at hand; the launch goes on.
    virtual void abandon() = 0;
};

/// The lanes of one load, store or atomic that are within one region, in bounds and aligned.
struct Access {
    const Op &op;
    const Region &region;
    const LaneMask &lanes;
    uint32_t bytes; ///< For each lane: all the elements of a vector access.
    /// A lane's byte offset in the region is base + offsets[lane]. The array has whole chunks of 16 lanes, and
    /// arbitrary values outside `lanes`.
    int64_t base;
    const int32_t *offsets;
    /// If true, `offsets` stays as it is at that address for the whole launch, so facts about it can be cached.
    bool stable;

    int64_t offsetOf(unsigned lane) const { return base + offsets[lane]; }
};

/// One lane's access that was not made. A load yields zero.
struct BadAccess {
    enum class Reason : uint8_t { OutOfBounds, Misaligned, Freed, Wild, ReadOnly };

    const Op &op;
    Reason reason;
    const Region *region; ///< Null for a wild pointer.
    unsigned lane;
    uint32_t bytes;
    int64_t offset; ///< From the region's start; for a wild pointer, its value.
};

/// Threads that wait at one op.
struct Waiters {
    LaneMask lanes;
    const Op *op;
};

/// Watches one block at a time, on whichever thread runs that block. Other observers of the launch run in parallel.
/// An exception from any function ends the launch, and comes out of CpuDevice::observe.
class Observer
{
public:
    virtual ~Observer() = default;

    /// The view stays valid until blockFinished.
    virtual void blockStarted(BlockView &) {}
    virtual void blockFinished() {}

    /// Called for the ops that Observation::watches chose, before the op reads its inputs and after it has written
    /// its outputs. For a Barrier or Warp op, `before` is the arrival and `after` comes when those lanes go on.
    virtual void before(const Op &, const LaneMask & /*active*/) {}
    virtual void after(const Op &, const LaneMask & /*active*/) {}

    /// Before the memory is touched. An atomic's lanes take their turns in rising order.
    virtual void access(const Access &) {}
    virtual void badAccess(const BadAccess &) {}

    /// A barrier is complete. Those who only arrived, and did not wait, are listed too.
    virtual void barrierReleased(std::span<const Waiters>) {}
    /// Threads have met at Warp ops: each lane has met the living lanes of its member mask.
    virtual void warpsMet(std::span<const Waiters>) {}

    /// A thread's malloc made this region, or its free is about to end it.
    virtual void allocated(const Region &) {}
    virtual void freed(const Region &) {}
};

/// A variable in a function's `__local_depot`.
struct FrameVariable {
    std::string name;
    uint32_t offset = 0;
    uint32_t bytes = 0;
    uint32_t elementBytes = 1;
};

/// How a kernel is prepared for observation. Nothing is ever removed that touches memory.
struct LoweringOptions {
    /// Keeps every instruction, copies and unused results too, as a debugger needs.
    bool literal = false;
    /// Allows what keeps results but would mislead an observer, such as running both sides of a short branch.
    bool forSpeed = false;
    /// Makes each of these variables a region of its own, except in a recursive function.
    std::function<std::vector<FrameVariable>(const ptx::Function &)> frameVariables;
};

/// The bytes [begin, end) of a region. The default is none.
struct Watchpoint {
    uint64_t regionAddress = 0;
    int64_t begin = 0;
    int64_t end = 0;
    bool includesLoads = false;
};

/// How a launch is observed. A bad access is reported and skipped; an assert, trap, deadlock or timeout ends the
/// launch as it does an unobserved one.
struct Observation {
    /// Called on any thread, once for each block that is in flight at a time. If empty, the blocks run unobserved.
    std::function<std::unique_ptr<Observer>()> makeObserver;
    /// Whether to call Observer::before and after for this op. If empty, for all.
    std::function<bool(const Op &)> watches;
    /// The linear indices of the blocks to run, started in this order. If empty, all, in rising order.
    std::span<const uint64_t> blocks;
    /// 0 for every core. With 1, a launch does the same thing every time.
    unsigned workers = 0;
    /// With one, observers are told only of the accesses that reach it, and `watches` must choose only ops that change
    /// the flow of control. The launch does the same as without, but its hot loops can run as machine code.
    std::optional<Watchpoint> watchpoint;
    /// The one block of `blocks` goes on from here. The program and the launch are those that it was saved in.
    const Snapshot *resumesFrom = nullptr;
};

} // namespace wg::cpu
