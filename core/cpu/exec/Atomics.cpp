#include "core/cpu/exec/MemoryUnit.h"

#include "core/base/Phrase.h"

#include <cstring>

namespace wg::cpu {
namespace {

/// The lanes of one atomic op on cells of type T, which take their turns in rising order.
template <class T>
struct AtomicLanes {
    using Lane = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

    const Op &op;
    ptx::Space space;
    const LaneMask &lanes;
    const int32_t *offsets;
    const Lane *b;
    const Lane *c;
    Lane *results;

    T next(T old, unsigned lane) const
    {
        return op.algebra == Algebra::Sum ? T(old + b[lane]) : T(op.atomic(old, b[lane], c ? c[lane] : 0, space));
    }

    /// For memory that no other core touches.
    void unshared(std::byte *data) const
    {
        lanes.forEach([*this, data](unsigned lane) {
            T cell;
            std::memcpy(&cell, data + offsets[lane], sizeof cell);
            results[lane] = cell;
            cell = next(cell, lane);
            std::memcpy(data + offsets[lane], &cell, sizeof cell);
        });
    }

    /// Replaces a cell by `update(old)` in one step. A cell that would not change is only read, so that threads
    /// which spin on a lock leave its cache line alone.
    template <class Update>
    static void exchange(std::byte *at, Update &&update)
    {
        std::atomic_ref cell(*reinterpret_cast<T *>(at));
        for (T old = cell.load();;)
            if (const T wanted = update(old); wanted == old || cell.compare_exchange_weak(old, wanted))
                return;
    }

    void onOneCell(std::byte *at) const
    {
        exchange(at, [&](T cell) {
            lanes.forEach([&](unsigned lane) { cell = next(T(results[lane] = cell), lane); });
            return cell;
        });
    }

    void scattered(std::byte *data) const
    {
        lanes.forEach([&](unsigned lane) {
            if (op.algebra == Algebra::Sum)
                results[lane] = std::atomic_ref(*reinterpret_cast<T *>(data + offsets[lane])).fetch_add(T(b[lane]));
            else
                exchange(data + offsets[lane], [&](T old) { return next(T(results[lane] = old), lane); });
        });
    }
};

} // namespace

template <class T>
void MemoryUnit::atomicIn(const Op &op, const Reach &reach, void *results, const ConstRows &operands)
{
    using Lane = typename AtomicLanes<T>::Lane;
    const Region &region = *reach.region;
    if (region.space == ptx::Space::Local)
        m_gang.fail(FindingKind::DeviceFault, op, reach.lanes->first,
                    phrase("{} uses an atomic function on one of its own local variables. Atomics work on global and "
                           "shared memory only.",
                           m_gang.nameOf(reach.lanes->first)));
    const AtomicLanes<T> lanes{op,
                               region.space,
                               reach.lanes->mask,
                               physicalOffsets(reach),
                               static_cast<const Lane *>(operands[0]),
                               static_cast<const Lane *>(operands[1]),
                               static_cast<Lane *>(results)};
    const bool canWait = region.space == ptx::Space::Global && op.algebra == Algebra::Sum && op.outputs.empty();
    if (std::byte *sums = canWait ? m_gang.workshop.pendingSums.tableFor(region, sizeof(T)) : nullptr) {
        lanes.unshared(sums + reach.base);
        return;
    }
    prepare(op, reach, sizeof(T));
    if (isOnePlace(reach) && region.space == ptx::Space::Global)
        lanes.onOneCell(dataOf(reach));
    else if (region.space == ptx::Space::Shared)
        lanes.unshared(dataOf(reach));
    else
        lanes.scattered(dataOf(reach));
}

void MemoryUnit::atomic(const Op &op)
{
    const uint32_t bytes = ptx::byteSize(op.type);
    const ConstRows operands = valueRows(op);
    void *results = m_gang.registers.scratch(0);
    if (!op.outputs.empty())
        m_gang.registers.write(results, op.outputs[0], {}, m_gang.active().loosely());
    m_locator.reach(op, bytes, [&](const Reach &reach) {
        if (bytes == 4)
            atomicIn<uint32_t>(op, reach, results, operands);
        else if (bytes == 8)
            atomicIn<uint64_t>(op, reach, results, operands);
        else
            atomicIn<uint16_t>(op, reach, results, operands);
    });
    if (!op.outputs.empty())
        m_gang.assign(op.outputs[0], results);
}

} // namespace wg::cpu
