#pragma once

#include "core/check/watch/RaceSweep.h"

namespace wg::check {

/// Finds the races of one block's accesses with all earlier ones.
class Races
{
public:
    Races(WatchedBlock &block, Order &order);

    /// Nothing in shared memory so far can race with what comes: the block is new, or has met at a barrier.
    void forgetShared();
    void access(const cpu::Access &access, Array &array, uint32_t site);
    /// The values of the last store are in memory.
    void stored()
    {
        for (; !m_storing.empty(); m_storing.pop_back())
            std::atomic_ref(m_storing.back()->isStoring).store(false, std::memory_order_release);
    }

private:
    /// An access to shared memory that nothing has been at odds with so far. Most never need a closer look, since the
    /// next barrier comes before any store.
    struct Deferred {
        cpu::LaneMask lanes;
        const cpu::Op *op;
        const cpu::Region *region;
        int64_t base;
        const int32_t *offsets; ///< Null for a copy, at `copiedAt`.
        size_t copiedAt;
        uint32_t site;
        Time time;
    };

    struct SharedState {
        Roles roles = 0; ///< Since the last barrier.
        std::vector<Deferred> deferred;
        std::vector<int32_t> copies;
    };

    struct LastStamp {
        Time time = 0;
        uint32_t site = 0;
        Mark mark = 0;
        uint64_t era = 0;
    };

    void defer(const cpu::Access &access, SharedState &state, uint32_t site);
    void catchUp(SharedState &state, Array &array);
    void check(const cpu::Access &access, Array &array, uint32_t site, Time time);
    Mark markFor(const cpu::Op &op, uint32_t site, Time time, bool inShared);
    void restartSharedLedger();

    WatchedBlock &m_block;
    Order &m_order;
    Ledger m_sharedLedger;
    uint64_t m_sharedEra = 0;
    std::vector<SharedState> m_shared;
    std::vector<std::array<LastStamp, 2>> m_lastStamps; ///< By op, for global and shared memory.
    RaceSweep::Agreements m_agreements;
    std::vector<Stamp *> m_storing;
};

} // namespace wg::check
