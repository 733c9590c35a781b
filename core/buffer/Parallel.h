#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace wg::buffer {

/// Enough elements to pay for a task, and few enough to share a large buffer evenly.
inline constexpr uint64_t chunkElements = 1 << 16;

/// Calls `work(begin, end)` on all cores for each run of `chunk` indices below `count`. A single run starts no thread.
void forEachChunk(uint64_t count, uint64_t chunk, const std::function<void(uint64_t, uint64_t)> &work);

/// The results of those calls in order, so that what is made of them does not depend on the number of cores.
template <class Work>
auto mapChunks(uint64_t count, uint64_t chunk, Work work)
{
    std::vector<decltype(work(count, count))> results((count + chunk - 1) / chunk);
    forEachChunk(count, chunk, [&](uint64_t begin, uint64_t end) { results[begin / chunk] = work(begin, end); });
    return results;
}

} // namespace wg::buffer
