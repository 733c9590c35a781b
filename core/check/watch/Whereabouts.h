#pragma once

#include "core/check/watch/WatchedBlock.h"

namespace wg::check {

/// Where a block's threads are in the user's code. The device places a fault at an op, which may be a library's.
class Whereabouts
{
public:
    explicit Whereabouts(WatchedBlock &block) : m_block(block) {}

    void reach(const cpu::Op &op) { m_op = &op; }
    void arriveAtBarrier(const cpu::Op &op, const cpu::LaneMask &lanes);
    void leaveBarrier(std::span<const cpu::Waiters> waiters);
    void finish();
    /// Tells the launch where the threads of an unfinished block have stopped.
    void submit();

private:
    WatchedBlock &m_block;
    const cpu::Op *m_op = nullptr; ///< The last that any thread began; null between blocks.
    std::vector<cpu::Waiters> m_atBarriers;
};

} // namespace wg::check
