#pragma once

#include "core/cpu/exec/Value.h"

namespace wg::cpu {

struct Program;

/// The slots of one gang. The rows are shared by all its threads, while the values are those of the active ones.
class Registers
{
public:
    Registers(const Simd &simd, const Program &program, uint32_t lanes);

    Value &operator[](Slot slot) { return m_values[slot]; }
    const Value &operator[](Slot slot) const { return m_values[slot]; }
    Width width(Slot slot) const { return m_widths[slot]; }
    void *row(Slot slot) const { return m_rows[slot]; }
    /// Those of all slots.
    std::span<std::byte> rows() const { return {m_storage.data(), m_scratch}; }
    /// Rows wide enough for any slot. There is one for each operand of any op, and at least spareScratch more.
    void *scratch(size_t index) const { return m_scratch + index * m_scratchBytes; }
    static constexpr size_t spareScratch = 12;

    uint64_t lane(Slot slot, unsigned lane) const
    {
        const Value &value = m_values[slot];
        return value.isRow() ? readLane(row(slot), width(slot), lane) : value.at(lane, width(slot));
    }

    /// A row with `value`, which belongs to `slot`, in these chunks. It is `spare` unless one is at hand.
    const void *rowOf(Slot slot, const Value &value, uint64_t chunks, void *spare) const
    {
        if (value.isRow())
            return row(slot);
        if (value.pattern && value.base == 0 && width(slot) == Width::Word)
            return value.pattern->offsets;
        write(spare, slot, value, {chunks, nullptr});
        return spare;
    }

    /// Writes `value`, which belongs to `slot`, into lanes of a row.
    void write(void *to, Slot slot, const Value &value, isa::Chunks chunks) const
    {
        if (!value.isRow())
            m_simd.fill(to, width(slot), value.base, value.pattern ? value.pattern->offsets : nullptr, chunks);
        else if (to != row(slot))
            m_simd.copy(to, row(slot), width(slot), chunks);
    }

    /// Runs a Compute op on `inputs` in `lanes`, into a row for each output. `chunks` says what it may overwrite.
    void evaluate(const Op &op, const Value *inputs, void *const *outputs, const Lanes &lanes,
                  isa::Chunks chunks) const;

private:
    const Simd &m_simd;
    const Width *m_widths;
    std::vector<Value> m_values;
    std::vector<void *> m_rows;
    ZeroedBytes m_storage;
    std::byte *m_scratch;
    size_t m_scratchBytes;
};

} // namespace wg::cpu
