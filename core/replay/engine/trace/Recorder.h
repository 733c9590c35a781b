#pragma once

#include "core/replay/engine/trace/Mirror.h"
#include "core/replay/engine/trace/MomentFinder.h"
#include "core/replay/engine/trace/Tape.h"

namespace wg::replay {

/// Where in a State it says what each lane of the warp is doing.
struct LaneStatus {
    uint32_t start = 0;

    uint32_t active() const { return start; }
    uint32_t living() const { return start + 4; }
    uint32_t waiting() const { return start + 8; }
    uint32_t lineOf(unsigned lane) const { return start + 12 + 4 * lane; } ///< Of a lane that is not active.
};

/// Puts one thread's steps on a tape, with its warp's state at each. It ends the launch when the thread ends.
class Recorder final : public cpu::Observer
{
public:
    static constexpr uint64_t maxSteps = 4'000'000;

    /// The tape keeps the states around `focus`, or else around the moment. The code outlives it.
    Recorder(const Code &code, const Moment &moment, std::optional<uint64_t> focus, size_t budget);

    void blockStarted(cpu::BlockView &view) override;
    void before(const cpu::Op &op, const cpu::LaneMask &lanes) override;
    void after(const cpu::Op &op, const cpu::LaneMask &lanes) override;
    void access(const cpu::Access &access) override;
    void badAccess(const cpu::BadAccess &access) override;
    void barrierReleased(std::span<const cpu::Waiters>) override { finder.passBarrier(); }

    Tape tape;
    Mirror mirror;
    MomentFinder finder;
    LaneStatus status;
    bool hasEnded = false; ///< The thread has.

private:
    void noteLanes(uint32_t op, uint32_t lanes);
    void follow(const cpu::Op &op, uint32_t index);
    void beginStep(const Step &step);

    const Code &m_code;
    unsigned m_thread; ///< In its block.
    unsigned m_warp;
    unsigned m_lane;
    bool m_hasFocus;
    cpu::BlockView *m_view = nullptr;
    uint32_t m_active = 0;
    uint32_t m_waiting = 0;
    int m_activeLine = 0;
    std::vector<uint16_t> m_levels{0};  ///< By depth: the level of that function's own lines.
    std::vector<check::Place> m_places; ///< By level: the line that the thread is on.
};

} // namespace wg::replay
