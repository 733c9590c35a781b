#pragma once

#include "core/replay/engine/trace/Mirror.h"
#include "core/replay/engine/trace/Reel.h"

namespace wg::replay {

/// Where in a State it says what each lane of the warp is doing.
struct LaneStatus {
    uint32_t start = 0;

    uint32_t active() const { return start; }
    uint32_t living() const { return start + 4; }
    uint32_t waiting() const { return start + 8; }
    uint32_t lineOf(unsigned lane) const { return start + 12 + 4 * lane; } ///< Of a lane that is not active.
};

/// Divides what one thread does into steps, and keeps its warp's state. A copy can go on where the original was.
/// In its functions, `lanes` are the warp's active ones, and not none.
class Follower
{
public:
    /// `thread` is a linear index in the block. The code outlives it.
    Follower(const Code &code, unsigned thread);

    void attach(const cpu::BlockView &view);
    /// The step that the thread is about to begin with this op, if any.
    std::optional<Step> stepAt(uint32_t op, uint32_t lanes) const;
    /// If the op begins a step, the state is then that of the step.
    void before(const cpu::Op &op, uint32_t lanes, bool beginsStep);
    void after(const cpu::Op &op, uint32_t lanes);

    Mirror mirror;
    LaneStatus status;

private:
    void noteLanes(uint32_t op, uint32_t lanes);
    void notePlace(const cpu::Op &op, uint32_t index);
    void noteLeaving(const cpu::Op &op, uint32_t lanes);

    const Code &m_code;
    unsigned m_warp;
    unsigned m_lane;
    const cpu::BlockView *m_view = nullptr;
    uint32_t m_active = 0;
    uint32_t m_waiting = 0;
    uint32_t m_leaving = 0; ///< They have nothing left to do, though the block's scheduler lets them exit last.
    int m_activeLine = 0;
    std::vector<uint16_t> m_levels{0};  ///< By depth: the level of that function's own lines.
    std::vector<check::Place> m_places; ///< By level: the line that the thread is on.
};

} // namespace wg::replay
