#pragma once

#include "core/buffer/View.h"

namespace wg::buffer {

/// All but the counts describe the finite values, and are 0 if there are none.
struct Statistics {
    uint64_t finite = 0;
    uint64_t nans = 0;
    uint64_t infinities = 0;
    double min = 0;
    double max = 0;
    double sum = 0;
    double mean = 0;
    double deviation = 0; ///< The population's standard deviation.
    double rms = 0;
};

/// `rows` runs of `columns` consecutive elements, each `rowStride` elements after the one before.
struct Region {
    uint64_t first = 0;
    uint64_t columns = 0;
    uint64_t rows = 1;
    uint64_t rowStride = 0;
};

/// Of one component, on all cores. Without a region, of the whole buffer.
Statistics statistics(const View &view, size_t component, std::optional<Region> region = {});

} // namespace wg::buffer
