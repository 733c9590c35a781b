#pragma once

#include "core/cpu/exec/GangState.h"

namespace wg::cpu {

/// A gang's `bar` instructions.
class Barriers
{
public:
    struct Barrier {
        std::vector<Waiters> arrivals;
        LaneMask arrived;
        uint32_t threads = 0; ///< How many it waits for; 0 for all that live.
        uint32_t votes = 0;   ///< How many arrived with a true predicate.
    };

    struct State {
        std::array<Barrier, 16> barriers;
        uint32_t inUse = 0; ///< A bit for each barrier at which some have arrived.
    };

    explicit Barriers(GangState &gang) : m_gang(gang) {}

    void reset();
    const State &state() const { return m_state; }
    void restore(const State &state) { m_state = state; }
    /// The active threads arrive. True if they go straight on; else they have all been parked.
    bool arrive(const Op &op);
    /// With no threads active: makes ready those whose barrier is complete.
    void releaseComplete();

private:
    uint32_t votesOf(const Op &op, const LaneMask &lanes) const;
    bool isComplete(const Barrier &barrier) const;
    void pass(const Op &op, uint32_t votes, uint32_t voters);

    GangState &m_gang;
    State m_state;
};

} // namespace wg::cpu
