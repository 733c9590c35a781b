#pragma once

#include <tbb/blocked_range.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

namespace tbb {

template <class Index>
void parallel_for(Index first, Index last, Index step, const auto &work)
{
    const Index threads = this_task_arena::max_concurrency();
    const auto share = [&](Index thread) {
        for (Index at = first + thread * step; at < last; at += threads * step)
            work(at);
    };
    task_group helpers;
    for (Index thread = 1; thread < threads && first + thread * step < last; ++thread)
        helpers.run([&share, thread] { share(thread); });
    helpers.run_and_wait([&] { share(0); });
}

template <class Index>
void parallel_for(Index first, Index last, const auto &work)
{
    parallel_for(first, last, Index{1}, work);
}

template <class Index>
void parallel_for(const blocked_range<Index> &range, const auto &work)
{
    parallel_for(range.begin(), range.end(), [&](Index at) { work(blocked_range<Index>(at, at + 1)); });
}

} // namespace tbb
