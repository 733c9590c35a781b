#pragma once

#include "core/replay/engine/trace/Code.h"
#include "core/replay/engine/trace/State.h"

namespace wg::replay {

/// Where in a State the lanes keep one function at one depth of calls.
struct Activation {
    static constexpr uint32_t halfRow = 4 * cpu::warpLanes;

    uint32_t start = 0;
    uint32_t rows = 0;

    uint32_t frameOf(unsigned lane) const { return start + 4 * lane; }          ///< Its offset in the stack.
    uint32_t callOf(unsigned lane) const { return start + halfRow + 4 * lane; } ///< The op that called it.
    uint32_t low(uint32_t row, unsigned lane) const { return start + (2 + 2 * row) * halfRow + 4 * lane; }
    uint32_t high(uint32_t row, unsigned lane) const { return low(row, lane) + halfRow; }
    uint32_t setLanes(uint32_t row) const { return low(rows, 0) + 4 * row; }
    uint32_t lanesInside() const { return setLanes(rows); }
    /// None if it is unset.
    std::optional<uint64_t> bitsOf(std::span<const std::byte> state, uint32_t row, unsigned lane) const
    {
        if ((valueAt<uint32_t>(state, setLanes(row)) >> lane & 1) == 0)
            return std::nullopt;
        return valueAt<uint32_t>(state, low(row, lane)) | uint64_t{valueAt<uint32_t>(state, high(row, lane))} << 32;
    }
};

/// Where everything is in a State. Nothing ever moves, so the last plan serves for every step.
struct StatePlan {
    /// Each word of the stack has the lanes' values, and then for each of its bytes the lanes that have set it.
    static constexpr uint32_t stackWordBytes = 4 * cpu::warpLanes + 16;

    uint32_t stack = 0;
    uint32_t shared = 0;
    uint32_t sharedFlags = 0;                                        ///< A byte for each byte: whether it is set.
    std::vector<std::vector<std::optional<Activation>>> activations; ///< By depth, and then by function.

    uint32_t stackByte(uint32_t offset, unsigned lane) const
    {
        return stack + offset / 4 * stackWordBytes + 4 * lane + offset % 4;
    }
    uint32_t stackSetLanes(uint32_t offset) const { return stackByte(offset & ~3U, cpu::warpLanes + offset % 4); }
};

/// Keeps one warp's variables, stacks and unset values in a State as its block runs. Give it every op and access.
class Mirror
{
public:
    /// The block's shared memory is costly to keep, and a BlockView has it too while the block runs.
    Mirror(const Code &code, unsigned warp, bool keepsShared);

    /// For a block that goes on where it was, and for a further one from its start.
    void attach(const cpu::BlockView &view) { m_view = &view; }
    void start(const cpu::BlockView &view);
    /// `lanes` are the warp's own, and not none.
    void before(const cpu::Op &op, uint32_t lanes);
    void after(const cpu::Op &op, uint32_t lanes);
    void access(const cpu::Access &access);
    /// Brings in what the block has stored in shared memory since the last call.
    void copyShared();

    unsigned depthOf(unsigned lane) const { return m_depths[lane]; }
    /// About how much memory it takes.
    size_t bytes() const;

    State state;
    StatePlan plan;

private:
    struct Register {
        std::array<uint64_t, cpu::warpLanes> values{};
        uint32_t setLanes = 0;
    };

    /// Calls `visit(activation, registers, lanes)` for each depth that some of the lanes are at.
    template <class Visit>
    void forEachActivation(uint32_t function, uint32_t lanes, Visit &&visit);
    void assign(const Activation &activation, uint32_t row, const Register &from, uint32_t lanes);
    void enter(const cpu::Op &op, uint32_t function, uint32_t lanes);
    void changeDepth(uint32_t lanes, int change);
    uint32_t setResult(const cpu::Op &op, const OpNote &note, uint32_t lanes) const;
    bool isSet(const cpu::Region &region, int64_t offset, uint32_t bytes, unsigned lane) const;
    void storeInStack(const cpu::Access &access, unsigned lane);
    void noteSharedStore(const cpu::Access &access);
    uint64_t valueOf(cpu::Slot slot, unsigned lane) const
    {
        return m_view->value(slot, m_warp * cpu::warpLanes + lane);
    }

    const Code &m_code;
    unsigned m_warp;
    bool m_keepsShared;
    const cpu::BlockView *m_view = nullptr;
    std::array<uint16_t, cpu::warpLanes> m_depths{};
    std::vector<uint32_t> m_lanesAtDepth{~0U};
    std::array<uint32_t, cpu::warpLanes> m_calls{};
    std::vector<std::vector<std::vector<Register>>> m_registers; ///< As StatePlan::activations.
    std::vector<uint32_t> m_setLanes;                            ///< By slot.
    std::array<uint32_t, 4> m_setResults{};                  ///< Of the op at hand; a load has one for each element.
    std::vector<std::pair<int64_t, int64_t>> m_storedShared; ///< By region: the bytes to bring in.
    std::vector<std::byte> m_scratch;
};

} // namespace wg::replay
