#include "core/cpu/exec/GangState.h"

#include "core/cpu/program/Program.h"
#include "core/cpu/program/SourceLine.h"

#include <fmt/core.h>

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

Finding GangState::findingAt(FindingKind kind, const Op &op, unsigned lane, std::string_view what) const
{
    const ThreadId id = threadOf(lane);
    const SourceLine place = sourceLineOf(workshop.program, op);
    return {.kind = kind,
            .file = place.file,
            .line = place.line,
            .thread = id,
            .message = fmt::format("Thread {} of block {} {}", describePosition(id.thread, workshop.shape.block),
                                   describePosition(id.block, launch->grid), what)};
}

void GangState::fail(FindingKind kind, const Op &op, unsigned lane, std::string_view what) const
{
    throw Fault{findingAt(kind, op, lane, what)};
}

} // namespace wg::cpu
