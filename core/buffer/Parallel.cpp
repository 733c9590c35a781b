#include "core/buffer/Parallel.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace wg::buffer {

void forEachChunk(uint64_t count, uint64_t chunk, const std::function<void(uint64_t, uint64_t)> &work)
{
    if (count > chunk)
        tbb::parallel_for(uint64_t{0}, count, chunk,
                          [&](uint64_t begin) { work(begin, std::min(begin + chunk, count)); });
    else if (count > 0)
        work(0, count);
}

} // namespace wg::buffer
