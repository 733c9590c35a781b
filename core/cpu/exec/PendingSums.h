#pragma once

#include "core/cpu/memory/Region.h"

#include <vector>

namespace wg::cpu {

/// Gathers one worker's atomic additions to small arrays in global memory, such as a histogram, and makes them all at
/// once. Cores then do not fight over those cache lines. It is only for kernels in which no thread can watch another's
/// progress, so that the delay cannot be seen.
class PendingSums
{
public:
    void start(bool enabled);

    /// Zeroed memory of the region's size to add into instead of it, or null.
    std::byte *tableFor(const Region &region, unsigned elementBytes);
    /// Must precede any other access to a region.
    void settle(const Region &region)
    {
        if (!m_tables.empty())
            settleTableOf(region);
    }
    void settleAll();

private:
    struct Table {
        const Region *region;
        unsigned elementBytes;
        std::vector<uint64_t> sums; ///< Empty once it is settled: the region is not only added to.
    };

    void settleTableOf(const Region &region);
    static void settle(Table &table);

    bool m_enabled = false;
    std::vector<Table> m_tables;
};

} // namespace wg::cpu
