#pragma once

#include "core/check/watch/Meetings.h"
#include "core/check/watch/UnsetRegisters.h"

namespace wg::check {

/// Follows uninitialised values from lane to lane through warp instructions. What a shuffle takes from a lane that
/// has no part in it is one too, and matters only if it is used.
class UnsetLanes
{
public:
    UnsetLanes(WatchedBlock &block, UnsetRegisters &registers, const Meetings &meetings);

    /// Operands can be read only now, and the lanes that they are for may come later.
    void arrive(const cpu::Op &op, const cpu::LaneMask &lanes);
    /// `all` are all the lanes that have met, at any op.
    void met(const cpu::Waiters &waiters, const cpu::LaneMask &all);

private:
    struct Offer {
        Unset value;
        unsigned source = 0;
    };

    WatchedBlock &m_block;
    UnsetRegisters &m_registers;
    const Meetings &m_meetings;
    std::vector<Offer> m_offers;
    cpu::LaneMask m_hasOffer; ///< The others are in whole warps whose operands are all set.
};

} // namespace wg::check
