#pragma once

#include "core/check/watch/WatchedBlock.h"

namespace wg::check {

/// Where an uninitialised value came from.
struct Origin {
    static constexpr uint32_t unread = UINT32_MAX;

    uint64_t array = 0; ///< As Case::array.
    int64_t offset = 0; ///< For Cause::AbsentLane, the lane.
    uint32_t site = unread;
    Cause cause = Cause::UnsetVariable;
    bool isComputed = false; ///< It has been through arithmetic, so it is no mere copy of padding.
};

/// A register's value in one thread, as far as it is uninitialised.
struct Unset {
    uint64_t bits = 0;
    Origin origin;
};

/// Follows uninitialised bits through the registers of a block's threads, and notes where they come to matter.
/// While there are none, each op costs it one test.
class UnsetRegisters
{
public:
    explicit UnsetRegisters(WatchedBlock &block);

    void start();
    /// Loads, stores and warp instructions get only their checks here, and outputs that are set.
    void before(const cpu::Op &op, const cpu::LaneMask &lanes)
    {
        if (m_dirtySlots != 0 || m_isMisled || op.kind == cpu::OpKind::Undefine)
            follow(op, lanes);
    }

    /// The lanes in which a slot has unset bits, or null if there are none.
    const cpu::LaneMask *lanesOf(cpu::Slot slot) const { return m_isDirty[slot] ? &m_rows[slot]->lanes : nullptr; }
    /// Null if it is set.
    const Unset *find(cpu::Slot slot, unsigned lane) const
    {
        return m_isDirty[slot] && m_rows[slot]->lanes.test(lane) ? &m_rows[slot]->values[lane] : nullptr;
    }
    void assign(cpu::Slot slot, unsigned lane, const Unset &value);
    void clear(cpu::Slot slot, const cpu::LaneMask &lanes);
    void report(const Origin &origin, const cpu::Op &op, unsigned lane, Use use);

private:
    struct Row {
        cpu::LaneMask lanes;
        std::vector<Unset> values;
    };

    void follow(const cpu::Op &op, const cpu::LaneMask &lanes);
    void use(const cpu::Op &op, cpu::Slot slot, const cpu::LaneMask &lanes, Use use);
    void compute(const cpu::Op &op, const cpu::LaneMask &lanes);
    void computeLane(const cpu::Op &op, unsigned lane, bool isBitwise);
    void mislead(const cpu::Op &op, const cpu::LaneMask &lanes);
    uint64_t allBits(cpu::Slot slot) const;

    WatchedBlock &m_block;
    std::vector<std::unique_ptr<Row>> m_rows;
    std::vector<uint8_t> m_isDirty;
    unsigned m_dirtySlots = 0;
    /// Threads in a library's function, such as expf, that has branched on an unset value. That is no mistake in
    /// itself, but all that the function then computes is unset.
    Row m_misled;
    bool m_isMisled = false;
};

} // namespace wg::check
