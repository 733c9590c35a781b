#pragma once

// The thread preset takes this folder for oneTBB. The real one's library is not instrumented, so the sanitizer would
// see neither its forks nor its joins, and suppressing those reports would hide every race inside a parallel loop.

namespace tbb::this_task_arena {

/// Several, whatever the machine has.
inline int max_concurrency()
{
    return 4;
}

} // namespace tbb::this_task_arena
