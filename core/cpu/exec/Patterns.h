#pragma once

#include "core/cpu/exec/GangShape.h"
#include "core/cpu/exec/Value.h"

#include <deque>
#include <optional>
#include <string_view>
#include <unordered_map>

namespace wg::cpu {

/// Owns the patterns of one gang shape, one for each content, so that they compare by address. For one thread.
class Patterns
{
public:
    Patterns(const Simd &simd, const GangShape &shape);

    /// The lanes that can have a thread.
    const Lanes &threads() const { return m_threads; }
    const Lanes &everyLane() const { return m_everyLane; }
    /// The pattern of a uniform value.
    const Pattern &zero() const { return *m_zero; }
    bool isFull() const { return m_patterns.size() >= capacity; }

    /// A row as a scalar plus a pattern; nothing if its lanes are too far apart.
    std::optional<Value> of(const void *row, Width width);

    template <class Function>
    Value tabulate(Function &&valueOfLane)
    {
        std::array<uint32_t, maxLanes> row{};
        for (unsigned lane = 0; lane < m_shape.lanes(); ++lane)
            row[lane] = valueOfLane(lane);
        return *of(row.data(), Width::Word);
    }

    /// How an access with these offsets lies in memory. If `acrossBlocks`, each block has its own shared memory.
    const Layout &layout(const Pattern &pattern, uint32_t bytes, bool acrossBlocks)
    {
        for (const Pattern::KnownLayout &known : pattern.layouts)
            if (known.bytes == bytes && known.acrossBlocks == acrossBlocks)
                return known.layout;
        return addLayout(pattern, bytes, acrossBlocks);
    }

    /// Moves each lane's offset into its own block's shared memory.
    void spreadAcrossBlocks(int32_t *to, const int32_t *offsets, const Lanes &lanes) const;

private:
    static constexpr size_t capacity = 4096;

    const Pattern &intern(const int32_t *offsets);
    const Layout &addLayout(const Pattern &pattern, uint32_t bytes, bool acrossBlocks);

    const Simd &m_simd;
    GangShape m_shape;
    Lanes m_threads;
    Lanes m_everyLane;
    std::vector<int32_t> m_sharedStarts;
    std::deque<Pattern> m_patterns;
    std::unordered_map<std::string_view, const Pattern *> m_byContent;
    const Pattern *m_zero;
};

} // namespace wg::cpu
