#pragma once

#include "core/cpu/exec/Registers.h"

#include <memory>

namespace wg::cpu {

/// Decides which of a gang's threads run next. Threads that have diverged wait in groups, and the group at the
/// lowest op runs first, so that they meet again as early as they can.
class Scheduler
{
public:
    enum class State : uint8_t {
        Ready,
        Yielded, ///< It runs again once nothing else can, so that a waiting loop does not starve what it waits for.
        AtBarrier,
        AtWarpOp,
    };

    struct Group {
        Lanes lanes;
        const Op *op = nullptr;
        State state = State::Ready;
        std::vector<Value> values; ///< By slot; those that are live at `op`.
    };

    Scheduler(const Simd &simd, const Program &program, Registers &registers);

    void start(const Lanes &threads);
    /// Just after start().
    void restore(const Lanes &active, const LaneMask &living, std::vector<Group> groups);

    const Lanes &active() const { return m_active; }
    const LaneMask &living() const { return m_living; }
    /// Whether every living thread is active.
    bool isConverged() const { return m_groups.empty(); }
    const std::vector<std::unique_ptr<Group>> &groups() const { return m_groups; }
    Group *find(const Op *op, State state) const;
    /// What a constant, or a slot that is live at the group's op, holds for it.
    const Value &valueIn(const Group &group, Slot slot) const
    {
        return slot < m_firstPersistent ? m_registers[slot] : group.values[slot];
    }

    /// What a write of the active lanes to `slot` may overwrite.
    isa::Chunks writable(Slot slot) const
    {
        return slot < m_firstPersistent || isConverged() ? m_active.loosely() : m_active.exactly();
    }

    /// The active threads must not run this op, or any above it, before calling meet().
    const Op *horizon() const { return m_horizon; }
    /// Joins the threads that are ready at `op`, or gives way to lower ones. Gives the op to run.
    const Op *meet(const Op *op);

    /// Makes some of the active threads wait at `op`. setActive() must then say which go on.
    void park(const Lanes &lanes, const Op *op, State state);
    /// Likewise, but they have exited.
    void retire(const Lanes &lanes) { m_living -= lanes.mask; }
    void setActive(const Lanes &lanes) { m_active = lanes; }

    /// With no threads active: makes active these lanes of a waiting group.
    void take(Group &group, const LaneMask &lanes);
    /// With no threads active: makes active those that should run next, and gives their op. Null if none can run.
    const Op *resume();

private:
    template <class Visit>
    void forEachLive(const Op *op, Visit &&visit) const;
    void merge(Value *values, Lanes &lanes, const Value *otherValues, const Lanes &otherLanes, const Op *op);
    void remove(Group &group);
    void updateHorizon();

    const Simd &m_simd;
    const Program &m_program;
    Registers &m_registers;
    Slot m_firstPersistent;
    const Op *m_horizon = nullptr;
    Lanes m_active;
    LaneMask m_living;
    std::vector<std::unique_ptr<Group>> m_groups;
    std::vector<std::unique_ptr<Group>> m_unusedGroups;
};

} // namespace wg::cpu
