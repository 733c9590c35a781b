#pragma once

#include "core/device/Device.h"
#include "core/lab/Helpers.h"
#include "core/lab/Signature.h"
#include "core/run/Report.h"
#include "core/run/Request.h"
#include "core/run/engine/CompileCache.h"

namespace wg::run {

struct Target {
    device::Properties device;
    int architecture = 80;
    compile::Build build = compile::Build::Optimized;
    compile::Output output = compile::Output::Ptx;
    bool proposesLaunch = true; ///< For a source that has kernels and says nothing of how to run them.
};

/// A lab with its device code compiled, and its launches checked against the kernels and the device.
struct Build {
    lab::Plan plan;
    compile::Request request; ///< What gave `code`.
    Code code;                ///< Null if it never came to a compile.
    std::map<std::string, buffer::ElementType> types;
    std::vector<Diagnostic> diagnostics;

    bool succeeded() const { return !hasErrors(diagnostics); }
    Compilation compilation() const;
};

/// Every failure is a diagnostic.
Build buildLab(const Request &request, const Target &target, CompileCache &cache);

/// The C++ of a lab's fills and expectations.
struct HelperBuild {
    std::vector<lab::HelperKernel> kernels;
    Code code; ///< Null if there are none.
};

/// Adds its diagnostics to the build, which has succeeded so far.
HelperBuild buildHelpers(Build &build, CompileCache &cache);

/// Throws Error, at the launch's line, if it breaks a limit.
void checkLimits(const lab::Launch &launch, const device::Properties &device, const device::KernelResources &kernel);

} // namespace wg::run
