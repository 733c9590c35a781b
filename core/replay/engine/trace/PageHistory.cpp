#include "core/replay/engine/trace/PageHistory.h"

#include <algorithm>

namespace wg::replay {

void PageHistory::noteStore(const cpu::Access &access)
{
    const cpu::Region &region = access.region;
    const auto [entry, isNew] = m_indices.try_emplace(region.address);
    std::vector<uint32_t> &indices = entry->second;
    if (isNew && m_take.mayRead(region))
        indices.resize(region.bytes / pageBytes + 1);
    if (indices.empty())
        return;
    // An access is aligned, so it lies within one page.
    access.lanes.forEach([&](unsigned lane) {
        const uint64_t number = uint64_t(access.offsetOf(lane)) / pageBytes;
        if (indices[number] == 0) {
            const uint64_t start = number * pageBytes;
            Page &page = m_pages.emplace_back(Page{{region.data + start, std::min(pageBytes, region.bytes - start)}});
            page.versions[0].assign(page.memory.begin(), page.memory.end());
            indices[number] = uint32_t(m_pages.size());
        }
        m_pages[indices[number] - 1].held.reset();
    });
}

void PageHistory::addCheckpoint(uint64_t number)
{
    for (Page &page : m_pages) {
        if (page.held)
            continue;
        page.versions[number].assign(page.memory.begin(), page.memory.end());
        page.held = number;
        m_bytes += page.memory.size();
    }
}

void PageHistory::restore(uint64_t number)
{
    for (Page &page : m_pages) {
        const auto &[first, contents] = *std::prev(page.versions.upper_bound(number));
        if (std::exchange(page.held, first) != first)
            std::ranges::copy(contents, page.memory.begin());
    }
}

void PageHistory::keepOnly(std::span<const uint64_t> numbers)
{
    for (Page &page : m_pages) {
        for (auto version = std::next(page.versions.begin()); version != page.versions.end();) {
            const auto next = std::next(version);
            const auto user = std::ranges::lower_bound(numbers, version->first);
            if (user == numbers.end() || (next != page.versions.end() && *user >= next->first)) {
                if (page.held == version->first)
                    page.held.reset();
                m_bytes -= page.memory.size();
                page.versions.erase(version);
            }
            version = next;
        }
    }
}

} // namespace wg::replay
