#include "core/run/engine/DebugBuild.h"

#include <algorithm>

namespace wg::run {

DebugBuild buildForDebugging(Workbench &bench, const Request &request, const ProgressSink &progress)
{
    progress({Progress::Stage::Compiling});
    Target target = bench.choose("cpu").target;
    target.build = request.checksOptimizedBuild ? compile::Build::Optimized : compile::Build::Debug;
    DebugBuild result{buildLab(request, target, bench.compiles)};

    // Some releases of NVRTC fail with -G, and name no line, on code that they can optimise.
    const auto isPlaceless = [](const Diagnostic &diagnostic) {
        return diagnostic.severity == Severity::Error && diagnostic.line == 0;
    };
    if (std::ranges::any_of(result.build.diagnostics, isPlaceless)) {
        target.build = compile::Build::Optimized;
        result = {.build = buildLab(request, target, bench.compiles), .isOptimized = true};
    }
    if (result.build.succeeded() &&
        std::ranges::count(result.build.plan.buffers, lab::Buffer::Source::Helper, &lab::Buffer::source) > 0)
        result.fills = buildHelpers(result.build, bench.compiles);
    return result;
}

} // namespace wg::run
