#include "core/check/shadow/History.h"

#include <algorithm>
#include <bit>

namespace wg::check {

Ledger::Ledger(uint32_t capacity, unsigned lanes)
    : m_shift(std::bit_width((lanes - 1) * markStep + 1)), m_capacity(std::min(capacity, (UINT32_MAX >> m_shift) - 1)),
      m_floor(1U << m_shift), m_stamps(m_capacity * sizeof(Stamp))
{}

Mark Ledger::add(const Stamp &stamp)
{
    const uint64_t index = m_count.fetch_add(1, std::memory_order_relaxed);
    if (index >= m_capacity)
        return 0;
    const Mark mark = m_floor + (Mark(index) << m_shift);
    stampOf(mark) = stamp;
    std::atomic_thread_fence(std::memory_order_release);
    return mark;
}

bool Ledger::restart()
{
    const uint64_t used = std::min<uint64_t>(m_count.load(std::memory_order_relaxed), m_capacity);
    m_count.store(0, std::memory_order_relaxed);
    const bool fits = m_floor + ((used + m_capacity) << m_shift) <= UINT32_MAX;
    m_floor = fits ? m_floor + Mark(used << m_shift) : 1U << m_shift;
    return fits;
}

History::History(uint64_t bytes, uint32_t cellBytes)
    : m_cellShift(std::countr_zero(cellBytes)), m_cells(bytes / cellBytes + 1),
      m_summaries((m_cells / runLanes + 1) * sizeof(Mark)), m_first(m_cells * sizeof(Mark))
{}

void History::spreadOutRun(uint64_t cell) const
{
    const Mark mark = std::atomic_ref(summary(cell)).exchange(spreadOut);
    // A fresh page that is read before it is written takes two faults, and the second interrupts every core.
    std::atomic_ref(first()[cell]).fetch_or(0, std::memory_order_relaxed);
    for (Mark at = 0; mark > spreadOut && at < runLanes; ++at)
        std::atomic_ref(first()[cell / runLanes * runLanes + at])
            .store(mark + at * markStep, std::memory_order_relaxed);
}

Mark *History::allocateMore()
{
    const std::lock_guard lock(m_mutex);
    if (!m_moreBytes) {
        m_moreBytes = cpu::ZeroedBytes(m_cells * (depth - 1) * sizeof(Mark));
        m_more.store(reinterpret_cast<Mark *>(m_moreBytes.data()), std::memory_order_release);
    }
    return m_more.load(std::memory_order_relaxed);
}

void History::erase()
{
    std::fill_n(first(), m_cells, 0);
}

} // namespace wg::check
