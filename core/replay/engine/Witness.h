#pragma once

#include "core/check/watch/Callers.h"
#include "core/replay/engine/Take.h"

namespace wg::replay {

/// An observer that can tell the user's line of any access, even of one inside a library's function.
class Witness : public cpu::Observer
{
public:
    explicit Witness(const check::Kernel &kernel) : m_kernel(kernel) {}

    /// The ops that it must be shown.
    static bool watches(const cpu::Op &op) { return op.kind == cpu::OpKind::Call || op.kind == cpu::OpKind::Return; }

    void blockStarted(cpu::BlockView &view) override;
    void before(const cpu::Op &op, const cpu::LaneMask &lanes) override { m_callers.follow(op, lanes); }

protected:
    check::Place placeOf(const cpu::Op &op, unsigned lane) const
    {
        return m_kernel.facts[m_callers.siteOf(op, lane)].place;
    }

    const check::Kernel &m_kernel;
    check::Callers m_callers{m_kernel};
    cpu::BlockView *m_view = nullptr;
};

/// The first and the last element that these bytes are part of.
inline std::pair<int64_t, int64_t> elementsOf(const Array &array, int64_t offset, uint32_t bytes)
{
    const int64_t size = array.layout.type.bytes;
    return {offset / size, std::min<int64_t>((offset + bytes - 1) / size, int64_t(array.layout.count()) - 1)};
}

/// An access to `value.size()` bytes, with its cell, label and value.
Touch describeTouch(const Array &array, int64_t offset, std::span<const std::byte> value,
                    std::optional<cpu::BadAccess::Reason> flaw);

/// The block's shared arrays. `byteAt` gives a byte of one of their regions, or none if it is unset.
std::vector<SharedArray>
describeShared(const Take &take, const cpu::Program &program,
               const std::function<std::optional<std::byte>(const cpu::Region &, size_t)> &byteAt);

/// What each lane of a store or an atomic leaves in memory, which is not touched until all have been announced.
class Stores
{
public:
    Stores(const cpu::BlockView &view, const cpu::Access &access) : m_view(view), m_access(access) {}

    /// Call it in rising order, for all the lanes that reach the places of interest.
    std::array<std::byte, 16> next(unsigned lane);

private:
    const cpu::BlockView &m_view;
    const cpu::Access &m_access;
    std::map<int64_t, uint64_t> m_atomicCells;
};

/// One assignment of an element, which a debug build makes a member at a time.
class Assignment
{
public:
    /// Whether this store is a further part of it. If not, a new one begins with this store.
    bool takes(check::Place place, int64_t offset, uint32_t bytes);

private:
    check::Place m_place;
    std::vector<std::pair<int64_t, int64_t>> m_ranges;
};

/// Gathers the elements of arrays, a bit for each.
class CellGatherer
{
public:
    void add(const Array &array, bool isWritten, int64_t offset, uint32_t bytes);
    /// What was read comes first.
    std::vector<CellSet> sets() const;

private:
    struct Marks {
        const Array *array;
        bool isWritten;
        std::vector<uint64_t> words;
    };

    std::vector<Marks> m_marks;
};

} // namespace wg::replay
