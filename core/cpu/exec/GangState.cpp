#include "core/cpu/exec/GangState.h"

#include "core/cpu/Words.h"
#include "core/cpu/program/Program.h"
#include "core/cpu/program/SourceLine.h"

namespace wg::cpu {

ThreadId GangState::threadOf(unsigned lane) const
{
    const GangShape &shape = workshop.shape;
    const Dim3 within = shape.blocks.at(shape.blockOf(lane));
    return {{firstBlock.x + within.x, firstBlock.y + within.y, firstBlock.z + within.z},
            shape.block.at(shape.threadOf(lane))};
}

void GangState::announceBefore(const Op &op) const
{
    if (observer && launch->watched[workshop.program.indexOf(op)])
        observer->before(op, active().mask);
}

void GangState::announceAfter(const Op &op) const
{
    if (observer && launch->watched[workshop.program.indexOf(op)])
        observer->after(op, active().mask);
}

bool GangState::meetsWatchpoint(const Region &region, bool writes, int64_t base, int64_t bytes, const int32_t *offsets,
                                const Pattern *pattern, const Lanes &lanes) const
{
    if (region.address != watchpoint->regionAddress || (!writes && !watchpoint->includesLoads))
        return false;
    const int64_t lowest = watchpoint->begin - base - bytes + 1;
    const int64_t highest = watchpoint->end - base - 1;
    if (const Extent extent = pattern ? pattern->extent : simd.extent(offsets, lanes);
        extent.max < lowest || extent.min > highest)
        return false;
    bool isMet = false;
    lanes.mask.forEach([&](unsigned lane) { isMet |= offsets[lane] >= lowest && offsets[lane] <= highest; });
    return isMet;
}

std::string GangState::nameOf(unsigned lane) const
{
    return nameThread(threadOf(lane), launch->grid, workshop.shape.block);
}

Finding GangState::findingAt(FindingKind kind, const Op &op, unsigned lane, std::string message) const
{
    const SourceLine place = sourceLineOf(workshop.program, op);
    return {
        .kind = kind, .file = place.file, .line = place.line, .thread = threadOf(lane), .message = std::move(message)};
}

void GangState::fail(FindingKind kind, const Op &op, unsigned lane, std::string message) const
{
    throw Fault{findingAt(kind, op, lane, std::move(message))};
}

} // namespace wg::cpu
