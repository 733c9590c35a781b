#pragma once

#include "core/check/watch/Order.h"

namespace wg::check {

/// Takes one access through the history of the cells that it touches: notes its races, and records it there.
class RaceSweep
{
public:
    /// By a cell's address: the threads that have all stored one value there since the last barrier.
    using Agreements = std::unordered_map<uint64_t, cpu::LaneMask>;

    RaceSweep(WatchedBlock &block, const Order &order, Agreements &agreements, Ledger &ledger, History &history,
              const cpu::Access &access, Mark mark);

    void run();

private:
    /// An access in a cell's history.
    struct Past {
        Mark mark;
        const Stamp *stamp;
        unsigned lane;
        bool isBefore;
    };

    struct Cell {
        std::array<Past, History::depth + 1> pasts;
        unsigned count = 0;

        Past *begin() { return pasts.data(); }
        Past *end() { return pasts.data() + count; }
        void remove(Past *past);
    };

    bool passesInSummary(Mark &summary, unsigned lane);
    void learnFrom(Mark only, unsigned lane);
    bool passesQuickly(Mark *marks, unsigned lane) const;
    void examine(uint64_t index, unsigned lane, Mark first);
    /// Notes a race, if there is one. True if the access only repeats another block's store.
    bool judge(Cell &cell, uint64_t index, unsigned lane);
    bool storesSameValue(const Past &past, uint64_t index, unsigned lane) const;
    bool isInThisAccess(const Past &past, unsigned lane) const;
    void agree(uint64_t index, unsigned lane, unsigned otherLane);
    bool hasAgreed(uint64_t index, unsigned lane, unsigned otherLane) const;
    void report(const Past &past, uint64_t index, unsigned lane, bool isSameStore);
    void record(Cell &cell, const Past &now);
    uint64_t addressOf(uint64_t index) const { return m_access.region.address + (index << m_history.cellShift()); }

    WatchedBlock &m_block;
    const Order &m_order;
    Agreements &m_agreements;
    Ledger &m_ledger;
    History &m_history;
    const cpu::Access &m_access;
    const Mark m_mark;
    const Stamp &m_stamp;
    const Mark m_floor;
    const bool m_inShared;
    const bool m_isTicket;
    /// Stamps, as lane 0's mark, whose mark of the same lane this access replaces, or leaves as it is.
    Mark m_replaces;
    Mark m_keeps;
    Mark m_agreedMark = 0;
    unsigned m_reportedLane = cpu::maxLanes;
};

} // namespace wg::check
