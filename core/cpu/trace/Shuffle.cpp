#include "core/cpu/trace/Shuffle.h"

#include <algorithm>

namespace wg::cpu {

std::optional<Shuffle> shuffleOf(const Layout &layout, const Lanes &threads)
{
    const auto [lowest, highest] = std::minmax_element(layout.offsets, layout.offsets + chunkLanes);
    if (!(threads.full & 1) || int64_t{*highest} - *lowest >= Shuffle::maxSpanBytes)
        return std::nullopt;
    Shuffle shuffle;
    for (unsigned lane = 0; lane < chunkLanes; ++lane) {
        shuffle.places[lane] = layout.offsets[lane] - *lowest;
        shuffle.repeatsPlaces |= std::count(layout.offsets, layout.offsets + lane, layout.offsets[lane]) != 0;
    }
    bool isAlike = true;
    threads.mask.forEach([&](unsigned lane) {
        const int64_t start = int64_t{layout.offsets[lane]} - shuffle.places[lane % chunkLanes];
        if (lane % chunkLanes == 0)
            shuffle.starts[lane / chunkLanes] = int32_t(start);
        isAlike &= start == shuffle.starts[lane / chunkLanes];
    });
    return isAlike ? std::optional(shuffle) : std::nullopt;
}

} // namespace wg::cpu
