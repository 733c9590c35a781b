#pragma once

#include "core/replay/engine/trace/MomentFinder.h"
#include "core/replay/engine/trace/Tape.h"

namespace wg::replay {

/// Puts one thread's steps on a tape as its block runs: the reels of the stretches that the tape knows, and then new
/// stretches. It ends the launch when the thread ends, or when it has gone far enough.
class Recorder final : public cpu::Observer
{
public:
    struct Task {
        size_t firstStretch = 0; ///< Where the block starts.
        uint64_t untilStep = 0;
        std::optional<size_t> focus;    ///< The stretch whose reel is wanted most. Otherwise that of the moment.
        MomentFinder *finder = nullptr; ///< If there is one, it goes on until that has found something.
    };

    /// `thread` is a linear index in the block. All that it is given outlives it.
    Recorder(const Code &code, unsigned thread, Follower follower, Tape &tape, const Task &task);

    void blockStarted(cpu::BlockView &view) override;
    void before(const cpu::Op &op, const cpu::LaneMask &lanes) override;
    void after(const cpu::Op &op, const cpu::LaneMask &lanes) override;
    void access(const cpu::Access &access) override;
    void badAccess(const cpu::BadAccess &access) override;
    void barrierReleased(std::span<const cpu::Waiters> waiters) override;

    /// After the launch, however it ended.
    void finish();

    Follower follower;
    bool hasPaused = false; ///< It ended the launch, though the thread would go on.

private:
    using Clock = std::chrono::steady_clock;

    void prepareStep(const cpu::Op &op);
    void addStep(const Step &step);
    void noteValues(const Step &step, Stretch &stretch);
    void summarise(Stretch &stretch) const;

    const Code &m_code;
    unsigned m_thread;
    Tape &m_tape;
    Task m_task;
    cpu::BlockView *m_view = nullptr;
    size_t m_index; ///< Of the stretch at hand.
    bool m_isNew = false;
    Clock::time_point m_began;
    std::unique_ptr<Reel> m_reel;
    std::vector<uint64_t> m_lastBits; ///< As Stretch::ranges: the last value that went into each.
};

} // namespace wg::replay
