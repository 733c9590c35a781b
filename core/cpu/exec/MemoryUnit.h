#pragma once

#include "core/cpu/exec/Locator.h"

namespace wg::cpu {

/// Executes a gang's loads, stores and atomics, and owns its shared memory and its threads' stacks.
class MemoryUnit
{
public:
    explicit MemoryUnit(GangState &gang);

    std::span<std::byte> shared() const;
    std::span<std::byte> stacks() const;
    /// Makes a block's shared memory the same whichever block ran before it.
    void clearShared();

    void load(const Op &op);
    void store(const Op &op);
    void atomic(const Op &op);

    /// As BlockView::peek.
    bool peek(uint64_t address, unsigned lane, std::span<std::byte> bytes) const;

    Locator &locator() { return m_locator; }
    bool isOnePlace(const Reach &reach) const;
    /// What a reach's offsets count from. In local space its base must be in whole words.
    std::byte *dataOf(const Reach &reach) const;
    /// How far apart a region's neighbouring words are in the host's memory, in words.
    uint32_t scaleOf(const Region &region) const;
    /// Not for local space.
    const Layout &layoutOf(const Reach &reach, uint32_t bytes);
    /// That of one word, or less, of every lane's stack.
    const Layout &stackRowLayout(uint32_t bytes) const
    {
        return m_gang.workshop.patterns.layout(*m_stackRow, bytes, false);
    }

private:
    using Rows = std::array<void *, 4>;
    using ConstRows = std::array<const void *, 4>;

    /// What must come before the memory is touched.
    void prepare(const Op &op, const Reach &reach, uint32_t bytes) const;
    /// The rows of the inputs after the address.
    ConstRows valueRows(const Op &op) const;
    bool spansBlocks(const Region &region) const { return m_hasManyBlocks && region.space == ptx::Space::Shared; }
    const int32_t *physicalOffsets(const Reach &reach);

    void loadRows(const Op &op, const Reach &reach, const Rows &rows);
    void storeRows(const Op &op, const Reach &reach, const ConstRows &rows);
    /// Calls `transfer(data, layout)` for a word, or less, of each lane's stack, at `offset` from the reach.
    template <class Transfer>
    void inStack(const Reach &reach, uint32_t offset, uint32_t bytes, Transfer &&transfer);

    // Atomics.cpp
    template <class T>
    void atomicIn(const Op &op, const Reach &reach, void *results, const ConstRows &operands);

    GangState &m_gang;
    Locator m_locator;
    const bool m_hasManyBlocks;
    const uint32_t m_stackRowBytes; ///< Stacks are interleaved: a word of every lane, then the next word.
    ZeroedBytes m_shared;
    ZeroedBytes m_stacks;
    const Pattern *m_stackRow;
    Layout m_layout;
    alignas(64) std::array<int32_t, maxLanes> m_physicalOffsets{};
};

} // namespace wg::cpu
