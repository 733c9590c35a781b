#include "core/buffer/Statistics.h"

#include "core/buffer/Parallel.h"
#include "core/buffer/Simd.h"

#include <algorithm>
#include <cmath>

namespace wg::buffer {
namespace {

void absorb(Statistics &whole, const Statistics &part)
{
    whole.nans += part.nans;
    whole.infinities += part.infinities;
    if (part.finite == 0)
        return;
    whole.min = whole.finite ? std::min(whole.min, part.min) : part.min;
    whole.max = whole.finite ? std::max(whole.max, part.max) : part.max;
    whole.finite += part.finite;
    const double share = double(part.finite) / double(whole.finite);
    const double between = std::sqrt(share * (1 - share));
    whole.deviation = std::hypot(whole.deviation * std::sqrt(1 - share), part.deviation * std::sqrt(share),
                                 between * part.mean - between * whole.mean);
    whole.mean += share * part.mean - share * whole.mean;
    whole.sum += part.sum;
}

} // namespace

Statistics statistics(const View &view, size_t component, std::optional<Region> region)
{
    const Region area = region.value_or(Region{0, view.layout().count()});
    const auto parts = mapChunks(area.rows * area.columns, chunkElements, [&](uint64_t begin, uint64_t end) {
        Statistics chunk;
        double values[2048];
        for (size_t held = 0; begin < end;) {
            const uint64_t column = begin % area.columns;
            const auto run = std::min<uint64_t>({std::size(values) - held, area.columns - column, end - begin});
            view.read({values + held, run}, area.first + begin / area.columns * area.rowStride + column, component);
            begin += run;
            held += run;
            if (held == std::size(values) || begin == end) {
                absorb(chunk, simd::summarize({values, held}));
                held = 0;
            }
        }
        return chunk;
    });
    Statistics whole;
    for (const Statistics &part : parts)
        absorb(whole, part);
    whole.rms = std::hypot(whole.mean, whole.deviation);
    return whole;
}

} // namespace wg::buffer
