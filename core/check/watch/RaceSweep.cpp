#include "core/check/watch/RaceSweep.h"

#include "core/check/shadow/Runs.h"

#include <algorithm>
#include <utility>

namespace wg::check {
namespace {

constexpr uint64_t workOfCloseLook = 12;
constexpr uint64_t workOfGlobalLane = 4;

Mark loadMark(Mark &mark)
{
    return std::atomic_ref(mark).load(std::memory_order_acquire);
}

void storeMark(Mark &mark, Mark value)
{
    std::atomic_ref(mark).store(value, std::memory_order_relaxed);
}

/// Whether all that races with `other` races with `role` too.
bool standsFor(Role role, Role other)
{
    return (rivalsOf(other) & ~rivalsOf(role)) == 0 && (other != Role::AgreedWrite || isAmong(role, storeRoles));
}

} // namespace

void RaceSweep::Cell::remove(Past *past)
{
    for (--count; past != end(); ++past)
        *past = past[1];
}

RaceSweep::RaceSweep(WatchedBlock &block, const Order &order, Agreements &agreements, Ledger &ledger, History &history,
                     const cpu::Access &access, Mark mark)
    : m_block(block), m_order(order), m_agreements(agreements), m_ledger(ledger), m_history(history), m_access(access),
      m_mark(mark), m_stamp(ledger.stampOf(mark)), m_floor(ledger.floor()),
      m_inShared(access.region.space == ptx::Space::Shared),
      m_isTicket(isAmong(m_stamp.role, updateRoles) &&
                 (block.kernel.factsOf(access.op).isTicket || block.kernel.facts[m_stamp.site].isTicket)),
      m_replaces(mark), m_keeps(mark)
{}

void RaceSweep::run()
{
    const unsigned shift = m_history.cellShift();
    const unsigned cellsEach = m_access.bytes >> shift;
    Mark *const marks = m_history.first();
    unsigned lanes = 0;
    forEachRun(m_access, [&](auto count, unsigned first, uint64_t offset) {
        lanes += count;
        uint64_t cell = offset >> shift;
        const bool isRun = count > 1 && cellsEach == 1;
        if (!m_inShared) {
            if (isRun && cell % runLanes == 0 && passesInSummary(m_history.summary(cell), first))
                return;
            for (uint64_t run = cell / runLanes * runLanes; run < cell + count * cellsEach; run += runLanes)
                if (loadMark(m_history.summary(run)) != History::spreadOut)
                    m_history.spreadOutRun(run);
        }
        if (isRun && passesQuickly(marks + cell, first))
            return;
        for (unsigned lane = first; lane < first + count; ++lane) {
            for (const uint64_t end = cell + cellsEach; cell < end; ++cell) {
                const Mark old = loadMark(marks[cell]);
                const Mark own = lane * markStep;
                if (old < m_floor || old - own == m_replaces)
                    storeMark(marks[cell], m_mark + own);
                else if (old - own != m_keeps)
                    examine(cell, lane, old);
            }
        }
    });
    m_block.work += lanes * (m_inShared ? 1 : workOfGlobalLane);
}

bool RaceSweep::passesInSummary(Mark &summary, unsigned lane)
{
    const Mark old = loadMark(summary);
    const Mark stamp = old - lane * markStep;
    if (old > History::spreadOut && stamp != m_replaces && stamp != m_keeps)
        learnFrom(old, lane);
    if (old == 0 || (old != History::spreadOut && stamp == m_replaces)) {
        storeMark(summary, m_mark + lane * markStep);
        return true;
    }
    return old != History::spreadOut && stamp == m_keeps;
}

/// If a cell's only mark is the thread's own, what to do about it holds for all the lanes with that stamp.
void RaceSweep::learnFrom(Mark only, unsigned lane)
{
    const Stamp &stamp = m_ledger.stampOf(only);
    if (m_ledger.laneOf(only) != lane || stamp.block != m_stamp.block)
        return;
    if (standsFor(m_stamp.role, stamp.role))
        m_replaces = only - lane * markStep;
    else if (stamp.time == m_stamp.time && standsFor(stamp.role, m_stamp.role))
        m_keeps = only - lane * markStep;
}

/// Deals with a run of cells that are all untouched, or all the same threads' own.
bool RaceSweep::passesQuickly(Mark *marks, unsigned lane) const
{
    const Mark floor = m_floor;
    const Mark replaces = m_replaces + lane * markStep;
    const Mark keeps = m_keeps + lane * markStep;
    Mark notReplaced = 0;
    Mark notKept = 0;
    for (Mark at = 0; at < runLanes; ++at) {
        const Mark old = marks[at];
        notReplaced |= Mark(old >= floor) & Mark(old - at * markStep != replaces);
        notKept |= (old - at * markStep) ^ keeps;
    }
    if (notReplaced)
        return !notKept;
    const Mark first = m_mark + lane * markStep;
    for (Mark at = 0; at < runLanes; ++at)
        marks[at] = first + at * markStep;
    return true;
}

void RaceSweep::examine(uint64_t index, unsigned lane, Mark first)
{
    // In global memory, who needs a close look depends on the order of the blocks, and work must not.
    m_block.work += m_inShared ? workOfCloseLook : 0;
    Cell cell;
    const auto recall = [&](Mark mark) {
        if (mark < m_floor)
            return;
        const Stamp &stamp = m_ledger.stampOf(mark);
        const unsigned itsLane = m_ledger.laneOf(mark);
        cell.pasts[cell.count++] = {mark, &stamp, itsLane, m_order.isBefore(stamp, itsLane, lane, m_inShared)};
    };
    recall(first & ~History::hasMore);
    if (first & History::hasMore) {
        for (unsigned at = 0; at < History::depth - 1; ++at)
            recall(loadMark(m_history.more(index)[at]));
    } else {
        learnFrom(first, lane);
        if (first - lane * markStep == m_keeps)
            return;
    }

    Past now{m_mark + lane * markStep, &m_stamp, lane, true};
    if (judge(cell, index, lane)) {
        if (cell.count == 1 && cell.pasts[0].stamp->role == Role::AgreedWrite)
            return;
        if (!m_agreedMark)
            m_agreedMark = m_ledger.add({m_stamp.block, m_stamp.time, m_stamp.site, Role::AgreedWrite});
        cell.pasts[0].mark = m_agreedMark ? m_agreedMark + lane * markStep : 0;
        cell.count = 1;
    } else {
        record(cell, now);
    }

    // A cell that every block reads stays as it is, and so stays in every core's cache.
    const auto update = [](Mark &mark, Mark value) {
        if (loadMark(mark) != value)
            storeMark(mark, value);
    };
    for (unsigned at = 1; cell.count > 1 && at < History::depth; ++at)
        update(m_history.more(index)[at - 1], at < cell.count ? cell.pasts[at].mark : 0);
    update(m_history.first()[index], cell.pasts[0].mark | (cell.count > 1 ? History::hasMore : 0));
}

// Stores of one value do no harm, and neither do the reads of those who made them.
bool RaceSweep::judge(Cell &cell, uint64_t index, unsigned lane)
{
    const Role role = m_stamp.role;
    const Past *store = nullptr;
    const Past *other = nullptr;
    for (const Past &past : cell) {
        if (past.isBefore || !isAmong(past.stamp->role, rivalsOf(role, past.stamp->block != m_stamp.block)))
            continue;
        if (isAmong(past.stamp->role, storeRoles))
            store = &past;
        else
            other = &past;
    }
    if (!store) {
        if (other)
            report(*other, index, lane, false);
        return false;
    }
    const bool isOwnBlock = store->stamp->block == m_stamp.block;
    const bool stores = isAmong(role, storeRoles);
    // Threads in step that all do `x++` store one value too, but by then the first has raced with another's read.
    const bool hasRaced = m_reportedLane != cpu::maxLanes && isInThisAccess(*store, lane);
    if (stores && !hasRaced && storesSameValue(*store, index, lane)) {
        const bool cameAfterStore =
            other && isAmong(other->stamp->role, readRoles) && !isInThisAccess(*store, lane) && other > store;
        if (!other || cameAfterStore) {
            if (isOwnBlock && !other)
                agree(index, lane, store->lane);
            return !isOwnBlock || other || store->stamp->role == Role::AgreedWrite;
        }
    } else if (isAmong(role, readRoles) && isOwnBlock && hasAgreed(index, lane, store->lane)) {
        return false;
    }
    report(other && stores ? *other : *store, index, lane, stores && store->stamp->site == m_stamp.site);
    return false;
}

bool RaceSweep::isInThisAccess(const Past &past, unsigned lane) const
{
    return past.stamp == &m_stamp && past.lane < lane && m_access.lanes.test(past.lane) &&
           m_access.offsets[past.lane] == m_access.offsets[lane];
}

bool RaceSweep::storesSameValue(const Past &past, uint64_t index, unsigned lane) const
{
    const cpu::BlockView &view = *m_block.view;
    const cpu::Op &op = m_access.op;
    const unsigned elementBytes = ptx::byteSize(op.type);
    const auto valuesOf = [&](unsigned storer) {
        std::array<std::byte, 32> bytes{};
        for (size_t at = 1; at < op.inputs.size(); ++at) {
            const uint64_t value = view.value(op.inputs[at], storer);
            std::memcpy(&bytes[(at - 1) * elementBytes], &value, elementBytes);
        }
        return bytes;
    };
    const uint64_t start = m_access.region.address + m_access.offsetOf(lane);
    std::array<std::byte, 32> theirs{};
    if (isInThisAccess(past, lane))
        theirs = valuesOf(past.lane);
    else if (past.stamp->block != m_stamp.block &&
             std::atomic_ref(m_ledger.stampOf(past.mark).isStoring).load(std::memory_order_acquire))
        return true;
    else
        view.peek(start, lane, std::span(theirs).first(m_access.bytes));
    const size_t part = addressOf(index) - start;
    return std::memcmp(&valuesOf(lane)[part], &theirs[part], size_t{1} << m_history.cellShift()) == 0;
}

void RaceSweep::agree(uint64_t index, unsigned lane, unsigned otherLane)
{
    cpu::LaneMask &lanes = m_agreements[addressOf(index)];
    lanes.set(lane);
    lanes.set(otherLane);
}

bool RaceSweep::hasAgreed(uint64_t index, unsigned lane, unsigned otherLane) const
{
    const auto found = m_agreements.find(addressOf(index));
    return found != m_agreements.end() && found->second.test(lane) && found->second.test(otherLane);
}

void RaceSweep::report(const Past &past, uint64_t index, unsigned lane, bool isSameStore)
{
    if (std::exchange(m_reportedLane, lane) == lane)
        return;
    const auto offset = int64_t(index << m_history.cellShift());
    Evidence &evidence =
        m_block.note({Cause::Race, m_stamp.site, past.stamp->site, WatchedBlock::keyOf(m_access.region)}, lane,
                     {.other = {past.stamp->block, past.lane},
                      .role = m_stamp.role,
                      .otherRole = past.stamp->role,
                      .bytes = m_access.bytes,
                      .offset = offset,
                      .arrayBytes = m_access.region.bytes});
    evidence.addOffset(offset);
    evidence.traits |= (past.stamp->block != m_stamp.block ? Evidence::AcrossBlocks : 0) |
                       (past.lane / cpu::warpLanes != lane / cpu::warpLanes ? Evidence::AcrossWarps : 0) |
                       (isSameStore ? Evidence::SameStore : 0) |
                       (m_order.hasListened(*past.stamp, lane) ? Evidence::AfterTicket : 0) |
                       (m_order.hasSyncedSince(*past.stamp, lane) ? Evidence::AfterGroupSync : 0);
}

/// Keeps the last store, and of accesses in one role the two that are furthest apart: whoever comes later is then
/// out of order with one of them. An atomic whose result is tested has seen all the atomics before it.
void RaceSweep::record(Cell &cell, const Past &now)
{
    const Role role = m_stamp.role;
    const Roles superseded = isAmong(role, storeRoles) ? storeRoles : m_isTicket ? updateRoles : 0;
    std::array<Past *, History::depth> peers;
    unsigned peerCount = 0;
    for (Past *past = cell.begin(); past != cell.end();) {
        const Role itsRole = past->stamp->role;
        if (isAmong(itsRole, superseded) || (past->isBefore && standsFor(role, itsRole))) {
            cell.remove(past);
            continue;
        }
        if (itsRole == role)
            peers[peerCount++] = past;
        ++past;
    }
    const auto distance = [](const Past &a, const Past &b) {
        return a.stamp->block != b.stamp->block ? 2 : int(a.lane / cpu::warpLanes != b.lane / cpu::warpLanes);
    };
    if (peerCount >= 2) {
        if (distance(*peers[0], now) <= distance(*peers[0], *peers[1]))
            return;
        cell.remove(peers[1]);
    } else if (cell.count == History::depth) {
        cell.remove(cell.begin() + (isAmong(cell.pasts[0].stamp->role, storeRoles) ? 1 : 0));
    }
    cell.pasts[cell.count++] = now;
}

} // namespace wg::check
