#pragma once

#include "core/run/Report.h"

namespace wg::run {

struct SweepPoint {
    std::vector<std::string> values; ///< One per SweepReport::parameters.
    Status status = Status::Error;
    Timings timings;
    std::string problem; ///< Why it is wrong or could not run.
};

/// A run for each combination of the `sweep` lines' values; the last line's varies fastest.
struct SweepReport {
    std::vector<std::string> parameters;
    uint64_t pointCount = 0;        ///< How many there will be.
    std::vector<SweepPoint> points; ///< Those done so far.
    device::Properties device;
    std::vector<Diagnostic> diagnostics; ///< Why there can be no sweep.
    bool isStopped = false;
    /// The parameters that may change the problem itself, such as its size, so that no value of one is "the fastest".
    std::vector<std::string> sizes;
};

} // namespace wg::run
