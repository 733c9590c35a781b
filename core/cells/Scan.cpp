#include "core/cells/Scan.h"

#include <tbb/parallel_for.h>

namespace wg::cells {

void forEachPiece(uint64_t count, const std::stop_token &stop, const std::function<void(uint64_t, Samples &)> &work)
{
    tbb::parallel_for(tbb::blocked_range<uint64_t>(0, count), [&](const tbb::blocked_range<uint64_t> &pieces) {
        Samples scratch;
        for (uint64_t piece = pieces.begin(); piece != pieces.end() && !stop.stop_requested(); ++piece)
            work(piece, scratch);
    });
}

} // namespace wg::cells
