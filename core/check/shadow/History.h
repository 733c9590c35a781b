#pragma once

#include "core/check/kernel/Role.h"
#include "core/check/shadow/Runs.h"
#include "core/cpu/memory/ZeroedBytes.h"

#include <atomic>
#include <mutex>

namespace wg::check {

/// A block's own clock, which ticks whenever its threads synchronise.
using Time = uint64_t;

/// What the accesses of one op, in one block and at one time, have in common.
struct Stamp {
    uint64_t block = 0;
    Time time = 0;
    uint32_t site = 0;
    Role role = Role::Read;
    bool isStoring = false; ///< Its values may not be in memory yet. Other threads read this.
};

/// One thread's access in 32 bits: a stamp's number and a lane. The lowest bit is History's own.
using Mark = uint32_t;

constexpr Mark markStep = 2;

/// The stamps of a launch's global memory, or of one block's shared memory. Any thread may add one.
class Ledger
{
public:
    Ledger(uint32_t capacity, unsigned lanes);

    /// The mark of lane 0 with this stamp, or 0 if there is no room.
    Mark add(const Stamp &stamp);
    /// Makes all marks so far stale. If it returns false, their numbers will be used again, so they must be erased.
    bool restart();

    /// Marks below this one are stale.
    Mark floor() const { return m_floor; }
    Stamp &stampOf(Mark mark) const { return reinterpret_cast<Stamp *>(m_stamps.data())[(mark - m_floor) >> m_shift]; }
    unsigned laneOf(Mark mark) const { return (mark & ((1U << m_shift) - 1)) / markStep; }

private:
    unsigned m_shift;
    uint32_t m_capacity;
    Mark m_floor;
    cpu::ZeroedBytes m_stamps;
    alignas(64) std::atomic<uint64_t> m_count = 0;
};

/// The accesses that later ones could race with, for each cell of an array: up to three. Most cells need one, so the
/// others take memory only where they are used. Blocks that run in parallel share it without locks: each mark is a
/// true access whatever happens to its neighbours.
class History
{
public:
    static constexpr unsigned depth = 3;
    /// In the first mark of a cell that has more.
    static constexpr Mark hasMore = 1;

    /// In place of the summary of a run whose cells have marks of their own.
    static constexpr Mark spreadOut = 1;

    /// `cellBytes` is a power of two.
    History(uint64_t bytes, uint32_t cellBytes);

    unsigned cellShift() const { return m_cellShift; }
    Mark *first() const { return reinterpret_cast<Mark *>(m_first.data()); }
    /// In global memory, a run of cells that consecutive lanes have touched together has only this mark, that of its
    /// first cell. Most of a launch's output then takes a sixteenth of the memory.
    Mark &summary(uint64_t cell) const { return reinterpret_cast<Mark *>(m_summaries.data())[cell / runLanes]; }
    void spreadOutRun(uint64_t cell) const;
    /// The other marks of one cell.
    Mark *more(uint64_t cell)
    {
        Mark *marks = m_more.load(std::memory_order_acquire);
        return (marks ? marks : allocateMore()) + cell * (depth - 1);
    }
    void erase();

private:
    Mark *allocateMore();

    unsigned m_cellShift;
    uint64_t m_cells;
    cpu::ZeroedBytes m_summaries;
    cpu::ZeroedBytes m_first;
    cpu::ZeroedBytes m_moreBytes;
    std::atomic<Mark *> m_more = nullptr;
    std::mutex m_mutex;
};

} // namespace wg::check
