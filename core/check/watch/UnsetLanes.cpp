#include "core/check/watch/UnsetLanes.h"

#include "core/ptx/Module.h"

namespace wg::check {

using cpu::LaneMask;
using cpu::warpLanes;

UnsetLanes::UnsetLanes(WatchedBlock &block, UnsetRegisters &registers, const Meetings &meetings)
    : m_block(block), m_registers(registers), m_meetings(meetings)
{}

void UnsetLanes::arrive(const cpu::Op &op, const LaneMask &lanes)
{
    m_hasOffer -= lanes;
    if (!op.warp)
        return;
    const std::span<const cpu::Slot> operands = op.inputs.first(op.inputs.size() - 1);
    LaneMask unset;
    for (const cpu::Slot slot : operands)
        if (const LaneMask *dirty = m_registers.lanesOf(slot))
            unset |= *dirty & lanes;
    const cpu::BlockView &view = *m_block.view;
    const bool isMaskUniform = view.isUniform(op.inputs.back());
    for (unsigned warp = 0; warp * warpLanes < m_block.lanes; ++warp) {
        const uint32_t here = lanes.warp(warp);
        if (!unset.warp(warp) && isMaskUniform && (here & m_meetings.maskOf(warp * warpLanes)) == UINT32_MAX)
            continue;
        m_offers.resize(m_block.lanes);
        m_hasOffer.addToWarp(warp, here);
        for (uint32_t left = here; left; left &= left - 1) {
            const unsigned lane = warp * warpLanes + std::countr_zero(left);
            Offer &offer = m_offers[lane] = {};
            for (size_t at = 0; at < operands.size(); ++at) {
                const Unset *value = m_registers.find(operands[at], lane);
                if (value && at > 0 && op.warp->sourceLane)
                    m_registers.report(value->origin, op, lane, Use::Argument);
                else if (value)
                    offer.value = *value;
            }
            if (op.warp->sourceLane)
                offer.source = op.warp->sourceLane(lane % warpLanes, uint32_t(view.value(operands[1], lane)),
                                                   uint32_t(view.value(operands[2], lane)), op.warp->variant);
            m_block.work += 10;
        }
    }
}

void UnsetLanes::met(const cpu::Waiters &waiters, const LaneMask &all)
{
    const cpu::Op &op = *waiters.op;
    for (const cpu::Slot slot : op.outputs)
        m_registers.clear(slot, waiters.lanes);
    if (op.outputs.empty())
        return;
    (waiters.lanes & m_hasOffer).forEach([&](unsigned lane) {
        const unsigned warp = lane / warpLanes;
        const uint32_t team = all.warp(warp) & (m_meetings.maskOf(lane) | 1U << lane % warpLanes);
        if (op.warp->sourceLane) {
            const unsigned source = warp * warpLanes + m_offers[lane].source;
            if (!(team >> source % warpLanes & 1))
                m_registers.assign(
                    op.outputs[0], lane,
                    {UINT32_MAX, {0, source, m_block.callers.siteOf(op, lane), Cause::AbsentLane, true}});
            else if (m_offers[source].value.bits)
                m_registers.assign(op.outputs[0], lane, m_offers[source].value);
            return;
        }
        Unset result;
        for (uint32_t left = team & m_hasOffer.warp(warp); left; left &= left - 1)
            if (const Unset &value = m_offers[warp * warpLanes + std::countr_zero(left)].value; value.bits)
                result = {result.bits | (op.instruction->has("ballot") ? left & -left : UINT32_MAX), value.origin};
        // A matrix instruction keeps rows and columns apart, and padding them with anything at all is common.
        if (result.bits && op.warp->hasMemberMask)
            m_registers.assign(op.outputs[0], lane, result);
    });
}

} // namespace wg::check
