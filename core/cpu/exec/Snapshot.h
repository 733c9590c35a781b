#pragma once

#include "core/cpu/exec/Barriers.h"

#include <map>

namespace wg::cpu {

/// A copy of memory that started zeroed. It leaves out the pages that still are, as most of the stacks' usually are.
class SparseCopy
{
public:
    SparseCopy() = default;
    explicit SparseCopy(std::span<const std::byte> memory);

    /// Into memory of the same size that is all zero.
    void writeTo(std::span<std::byte> memory) const;
    size_t bytes() const { return m_pages.size(); }

private:
    static constexpr size_t pageBytes = 512;

    std::vector<size_t> m_starts;
    std::vector<std::byte> m_pages;
};

/// A gang of one block, about to run an op. It refers to nothing but the program.
struct Snapshot {
    const Op *next = nullptr;
    Lanes active;
    LaneMask living;
    std::vector<Value> values;
    std::vector<Scheduler::Group> groups;
    /// The offsets of the values' patterns. Those belonged to the launch, so their addresses are now only names.
    std::map<const Pattern *, std::vector<int32_t>> patterns;
    Barriers::State barriers;
    SparseCopy rows;
    SparseCopy shared;
    SparseCopy stacks;
    bool hasStored = false;
    int64_t opsUntilPause = 0;
    uint32_t pauses = 0;
    uint32_t yields = 0;
    uint64_t clock = 0;
};

} // namespace wg::cpu
