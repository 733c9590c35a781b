#pragma once

#include "core/replay/engine/Take.h"

#include <map>

namespace wg::replay {

/// Global memory as it was at a block's checkpoints, which are named by rising numbers above 0. It keeps only the pages
/// that the block changes, of the arrays that it may also read. The take outlives it.
class PageHistory
{
public:
    explicit PageHistory(const Take &take) : m_take(take) {}

    /// Before every store and atomic in global memory.
    void noteStore(const cpu::Access &access);
    /// It must be later than all that are kept.
    void addCheckpoint(uint64_t number);
    void restore(uint64_t number);
    /// Forgets all but these, which rise.
    void keepOnly(std::span<const uint64_t> numbers);
    /// Without the pages as they were at first, which no fewer checkpoints could spare.
    size_t bytes() const { return m_bytes; }

private:
    static constexpr uint64_t pageBytes = 1024;

    struct Page {
        std::span<std::byte> memory;
        std::map<uint64_t, std::vector<std::byte>> versions; ///< By the first checkpoint that has each.
        std::optional<uint64_t> held;                        ///< The version that is in memory.
    };

    const Take &m_take;
    /// By region, and then by page: 1 + its index in m_pages, or 0. Empty for a region that is never read.
    std::map<uint64_t, std::vector<uint32_t>> m_indices;
    std::vector<Page> m_pages;
    size_t m_bytes = 0;
};

} // namespace wg::replay
