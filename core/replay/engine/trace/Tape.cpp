#include "core/replay/engine/trace/Tape.h"

namespace wg::replay {

size_t Tape::Stretch::bytes() const
{
    return start.size() + pages.size() * (sizeof(Page) + sizeof(uint32_t)) + ends.size() * sizeof(uint32_t) +
           reaches.size() * sizeof(Reach);
}

void Tape::append(const Step &step, State &state)
{
    constexpr size_t stretchBytes = 256 << 10;
    steps.push_back(step);
    if (m_isFull)
        return;
    const std::span<const std::byte> bytes = state.bytes();
    if (!m_stretches.empty()) {
        Stretch &last = m_stretches.back();
        if (last.bytes() < std::min(stretchBytes, m_budget / 8) + 2 * last.start.size()) {
            state.takeChanges([&](uint32_t page) {
                last.pageNumbers.push_back(page);
                last.pages.push_back(valueAt<Page>(bytes, size_t{page} * sizeof(Page)));
            });
            last.ends.push_back(uint32_t(last.pages.size()));
            // Frames that are new since the stretch began were all zero then.
            last.start.resize(bytes.size());
            return;
        }
        closeStretch();
    }
    state.takeChanges([](uint32_t) {});
    if (!m_isFull)
        m_stretches.push_back({.first = steps.size() - 1, .start = {bytes.begin(), bytes.end()}, .ends = {0}});
}

void Tape::closeStretch()
{
    Stretch &last = m_stretches.back();
    last.pages.shrink_to_fit();
    last.pageNumbers.shrink_to_fit();
    last.reaches.shrink_to_fit();
    m_closedBytes += last.bytes();
    while (m_closedBytes > m_budget && !m_isFull && m_stretches.size() > 1) {
        const uint64_t next = steps.size() - 1;
        const uint64_t nextOldest = m_stretches[1].first;
        m_isFull = m_focus && *m_focus < next && (*m_focus < nextOldest || *m_focus - nextOldest < next - *m_focus);
        if (!m_isFull) {
            m_closedBytes -= m_stretches.front().bytes();
            m_stretches.pop_front();
        }
    }
}

void Tape::append(Reach reach)
{
    constexpr size_t maxReachesOfStep = 64;
    if (m_isFull || steps.empty())
        return;
    reach.step = steps.size() - 1;
    std::vector<Reach> &reaches = m_stretches.back().reaches;
    if (reaches.size() < maxReachesOfStep || reaches[reaches.size() - maxReachesOfStep].step != reach.step)
        reaches.push_back(reach);
}

bool Tape::holds(uint64_t step) const
{
    return !m_stretches.empty() && step >= m_stretches.front().first &&
           step < m_stretches.back().first + m_stretches.back().ends.size();
}

const Tape::Stretch &Tape::stretchOf(uint64_t step) const
{
    return *std::prev(std::ranges::upper_bound(m_stretches, step, {}, &Stretch::first));
}

std::span<const std::byte> Tape::seek(uint64_t step)
{
    const Stretch &stretch = stretchOf(step);
    if (!m_position || *m_position < stretch.first || *m_position > step) {
        m_state = stretch.start;
        m_position = stretch.first;
    }
    for (uint32_t at = stretch.ends[*m_position - stretch.first]; at < stretch.ends[step - stretch.first]; ++at)
        std::ranges::copy(stretch.pages[at], &m_state[size_t{stretch.pageNumbers[at]} * sizeof(Page)]);
    m_position = step;
    return m_state;
}

std::span<const Reach> Tape::reachesOf(uint64_t step) const
{
    const std::vector<Reach> &reaches = stretchOf(step).reaches;
    return {std::ranges::lower_bound(reaches, step, {}, &Reach::step),
            std::ranges::upper_bound(reaches, step, {}, &Reach::step)};
}

} // namespace wg::replay
