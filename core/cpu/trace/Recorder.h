#pragma once

#include "core/cpu/trace/Trace.h"

namespace wg::cpu {

class MemoryUnit;
struct GangState;

/// Whether an op can be part of a trace, given operands that suit.
inline bool isTraceable(const Op &op)
{
    // A load that polls must see what the lanes of other chunks stored before it.
    return op.kind == OpKind::Undefine || op.kind == OpKind::Move || op.kind == OpKind::Compute ||
           op.kind == OpKind::Store || (op.kind == OpKind::Load && !op.polls);
}

/// Makes the trace that starts at `first` for the gang's present values, and changes none of them. It ends at the
/// end of the basic block, or before an op that the interpreter must run, which may be `first` itself.
Trace record(GangState &gang, MemoryUnit &memory, native::Target target, const Op &first);

} // namespace wg::cpu
