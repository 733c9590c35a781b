#include "core/check/kernel/Detours.h"

#include "core/check/kernel/Kernel.h"

#include <algorithm>

namespace wg::check {
namespace {

using cpu::Op;
using cpu::OpKind;

bool jumpsBack(const Op &op, uint32_t at)
{
    return op.jumps() && op.target <= at;
}

/// Leaves out the ways back, so that the ops' order is a topological one.
template <class Visit>
void forEachSuccessor(const Op &op, uint32_t at, Visit &&visit)
{
    switch (op.kind) {
    case OpKind::Branch: visit(at + 1); [[fallthrough]];
    case OpKind::Jump:
        if (op.target > at)
            visit(op.target);
        break;
    case OpKind::Switch:
        for (const uint32_t target : op.targets)
            if (target > at)
                visit(target);
        break;
    case OpKind::Return:
    case OpKind::Exit:
    case OpKind::Assert:
    case OpKind::Trap: break;
    default: visit(at + 1);
    }
}

bool isWork(const Op &op, uint32_t at)
{
    switch (op.kind) {
    case OpKind::Load:
    case OpKind::Store: return !op.internal;
    case OpKind::Atomic:
    case OpKind::Barrier:
    case OpKind::Warp:
    case OpKind::Branch:
    case OpKind::Switch:
    case OpKind::Call:
    case OpKind::Printf: return true;
    default: return jumpsBack(op, at);
    }
}

} // namespace

std::optional<Loop> innermostLoop(std::span<const Op> ops, uint32_t at, uint32_t end)
{
    for (uint32_t last = at; last < end; ++last)
        if (jumpsBack(ops[last], last) && ops[last].target <= at)
            return Loop{ops[last].target, last};
    return std::nullopt;
}

// A thread that returns counts as arrived. One that goes around the meeting, to code that comes after it, does not.
// In a loop, only the text tells `if (done) { ...; return; }` from the code after the loop.
void findDetours(Kernel &kernel, uint32_t begin, uint32_t end, std::span<const uint32_t> meetings)
{
    const std::span<const Op> ops = kernel.program->ops;
    struct Reach {
        bool follows = false; ///< It comes after the meeting.
        bool leadsThere = false;
        bool leadsPast = false;
        bool leadsPastLoop = false;
    };
    for (const uint32_t meeting : meetings) {
        std::vector<Reach> reaches(end - begin + 1);
        const auto reach = [&](uint32_t at) -> Reach & { return reaches[at - begin]; };
        for (uint32_t at = meeting; at < end; ++at)
            if (at == meeting || reach(at).follows)
                forEachSuccessor(ops[at], at, [&](uint32_t next) { reach(next).follows = true; });

        const std::optional<Loop> loop = innermostLoop(ops, meeting, end);
        const ptx::Instruction *lastOfLoop =
            loop ? std::ranges::max(ops.subspan(loop->first, loop->last - loop->first + 1), {}, &Op::instruction)
                       .instruction
                 : nullptr;
        for (uint32_t at = end; at-- > begin;) {
            const Op &op = ops[at];
            Reach &here = reach(at);
            here.leadsThere = at == meeting;
            here.leadsPastLoop = loop && at > loop->last && op.instruction > lastOfLoop && isWork(op, at);
            here.leadsPast = here.leadsPastLoop || (here.follows && isWork(op, at));
            forEachSuccessor(op, at, [&](uint32_t next) {
                here.leadsThere |= reach(next).leadsThere;
                here.leadsPast |= reach(next).leadsPast;
                here.leadsPastLoop |= reach(next).leadsPastLoop;
            });
            if (op.kind != OpKind::Branch)
                continue;
            for (const bool taken : {false, true}) {
                const uint32_t next = taken ? op.target : at + 1;
                const bool skips =
                    here.leadsThere && op.target > at && !reach(next).leadsThere && reach(next).leadsPast;
                const bool leavesLoop =
                    loop && at > meeting && at <= loop->last && next > loop->last && reach(next).leadsPastLoop;
                if (skips || leavesLoop) {
                    kernel.facts[meeting].detours.push_back({at, taken});
                    kernel.facts[at].startsDetour = true;
                }
            }
        }
    }
}

} // namespace wg::check
