#include "core/check/watch/Races.h"

namespace wg::check {
namespace {

constexpr uint32_t sharedStamps = 4096;
constexpr size_t maxDeferred = 1 << 14;
constexpr size_t maxCopiedOffsets = 1 << 20;

} // namespace

Races::Races(WatchedBlock &block, Order &order)
    : m_block(block), m_order(order), m_sharedLedger(sharedStamps, block.lanes), m_shared(block.sharedArrays.size()),
      m_lastStamps(block.kernel.facts.size())
{}

void Races::restartSharedLedger()
{
    ++m_sharedEra;
    if (!m_sharedLedger.restart())
        for (Array &array : m_block.sharedArrays)
            if (array.history)
                array.history->erase();
}

void Races::forgetShared()
{
    restartSharedLedger();
    for (SharedState &state : m_shared) {
        state.roles = 0;
        state.deferred.clear();
        state.copies.clear();
    }
    if (!m_agreements.empty())
        m_agreements = {};
}

void Races::access(const cpu::Access &access, Array &array, uint32_t site)
{
    if (access.region.space == ptx::Space::Shared) {
        SharedState &state = m_shared[&array - m_block.sharedArrays.data()];
        const Role role = m_block.kernel.factsOf(access.op).role;
        state.roles |= rolesOf(role);
        const bool isContested = (rivalsOf(role, false) & state.roles) != 0;
        if (isContested || state.deferred.size() == maxDeferred || state.copies.size() > maxCopiedOffsets)
            catchUp(state, array);
        if (!isContested) {
            defer(access, state, site);
            return;
        }
    }
    check(access, array, site, m_order.now());
}

void Races::defer(const cpu::Access &access, SharedState &state, uint32_t site)
{
    state.deferred.push_back({access.lanes, &access.op, &access.region, access.base,
                              access.stable ? access.offsets : nullptr, state.copies.size(), site, m_order.now()});
    if (!access.stable)
        state.copies.insert(state.copies.end(), access.offsets, access.offsets + m_block.lanes);
}

void Races::catchUp(SharedState &state, Array &array)
{
    for (const Deferred &each : state.deferred)
        check({*each.op, *each.region, each.lanes, accessBytes(*each.op), each.base,
               each.offsets ? each.offsets : &state.copies[each.copiedAt], false},
              array, each.site, each.time);
    state.deferred.clear();
    state.copies.clear();
}

Mark Races::markFor(const cpu::Op &op, uint32_t site, Time time, bool inShared)
{
    LastStamp &last = m_lastStamps[m_block.kernel.program->indexOf(op)][inShared];
    if (last.time == time && last.site == site && (!inShared || last.era == m_sharedEra))
        return last.mark;
    const Stamp stamp{m_block.index, time, site, m_block.kernel.factsOf(op).role};
    Mark mark = (inShared ? m_sharedLedger : m_block.launch.ledger).add(stamp);
    if (!mark && inShared) {
        restartSharedLedger();
        mark = m_sharedLedger.add(stamp);
    }
    last = {time, site, mark, m_sharedEra};
    return mark;
}

void Races::check(const cpu::Access &access, Array &array, uint32_t site, Time time)
{
    const bool inShared = access.region.space == ptx::Space::Shared;
    const Mark mark = markFor(access.op, site, time, inShared);
    if (!mark || access.bytes < array.usage.smallestBytes) {
        m_block.isFullyChecked = false;
        return;
    }
    Ledger &ledger = inShared ? m_sharedLedger : m_block.launch.ledger;
    if (!inShared && access.op.kind == cpu::OpKind::Store && m_block.launch.isParallel)
        std::atomic_ref(m_storing.emplace_back(&ledger.stampOf(mark))->isStoring)
            .store(true, std::memory_order_release);
    RaceSweep(m_block, m_order, m_agreements, ledger, *array.history, access, mark).run();
}

} // namespace wg::check
