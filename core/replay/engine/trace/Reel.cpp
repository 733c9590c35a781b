#include "core/replay/engine/trace/Reel.h"

namespace wg::replay {

void Reel::append(const Step &step, State &state)
{
    const std::span<const std::byte> bytes = state.bytes();
    if (steps.empty())
        m_start.assign(bytes.begin(), bytes.end());
    // Frames that are new since the first step were all zero then.
    m_start.resize(bytes.size());
    state.takeChanges([&](uint32_t page) {
        if (steps.empty())
            return;
        m_pageNumbers.push_back(page);
        m_pages.push_back(valueAt<Page>(bytes, size_t{page} * sizeof(Page)));
    });
    m_ends.push_back(uint32_t(m_pages.size()));
    steps.push_back(step);
}

void Reel::append(Reach reach)
{
    constexpr size_t maxReachesOfStep = 64;
    reach.step = uint32_t(steps.size() - 1);
    if (m_reaches.size() < maxReachesOfStep || m_reaches[m_reaches.size() - maxReachesOfStep].step != reach.step)
        m_reaches.push_back(reach);
}

void Reel::trim()
{
    m_pages.shrink_to_fit();
    m_pageNumbers.shrink_to_fit();
    m_reaches.shrink_to_fit();
}

size_t Reel::bytes() const
{
    return m_start.size() + m_pages.size() * (sizeof(Page) + sizeof(uint32_t)) +
           steps.size() * (sizeof(Step) + sizeof(uint32_t)) + m_reaches.size() * sizeof(Reach);
}

void Reel::seek(std::vector<std::byte> &state, std::optional<size_t> from, size_t to) const
{
    if (!from)
        state = m_start;
    for (uint32_t at = m_ends[from.value_or(0)]; at < m_ends[to]; ++at)
        std::ranges::copy(m_pages[at], &state[size_t{m_pageNumbers[at]} * sizeof(Page)]);
}

std::span<const Reach> Reel::reachesOf(size_t step) const
{
    return {std::ranges::lower_bound(m_reaches, step, {}, &Reach::step),
            std::ranges::upper_bound(m_reaches, step, {}, &Reach::step)};
}

} // namespace wg::replay
