#pragma once

#include "core/cpu/exec/GangState.h"

namespace wg::cpu {

/// A gang's shuffles, votes and other ops at which the threads of a warp meet. They may meet from different places
/// in the code, as long as the operation and the member mask are the same.
class WarpUnit
{
public:
    explicit WarpUnit(GangState &gang) : m_gang(gang) {}

    /// The active threads arrive. True if they go straight on; else they have all been parked.
    bool arrive(const Op &op);
    /// With no threads active: makes ready those whose members have all arrived.
    void releaseComplete();

    void activeMask(const Op &op);

private:
    /// The lanes of a warp that have one member mask.
    struct Team {
        unsigned warp;
        uint32_t lanes;
    };

    /// An operand's row. That of a uniform value has just one warp.
    struct Row {
        const void *data;
        size_t warpBytes;
    };

    /// Fills m_teams with the teams among `lanes` that no living member is missing from, and gives their lanes.
    LaneMask findTeams(const LaneMask &lanes, const Row &memberMasks);
    void apply(const Op &op);
    void releaseAlike(const Op &op);
    Row rowAt(const void *data, Slot slot) const;

    GangState &m_gang;
    std::vector<Team> m_teams;
    std::vector<Row> m_inputs;
    std::vector<void *> m_outputs;
};

} // namespace wg::cpu
