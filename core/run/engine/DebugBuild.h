#pragma once

#include "core/run/engine/Workbench.h"

namespace wg::run {

/// A lab built for the checks and for replays.
struct DebugBuild {
    Build build;
    HelperBuild fills;
    bool isOptimized = false; ///< The debug build failed, by no fault of the source's.
};

DebugBuild buildForDebugging(Workbench &bench, const Request &request, const ProgressSink &progress);

} // namespace wg::run
