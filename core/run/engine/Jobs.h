#pragma once

#include "core/run/engine/Workbench.h"

namespace wg::run {

// What a worker does. Each blocks, may never return on a pathological source, and turns failures into its answer.

Compilation compileLab(Workbench &bench, const Request &request, const ProgressSink &progress);
/// Leaves in the caches what runLab() would build, and opens the device.
void prepareRun(Workbench &bench, const Request &request, const ProgressSink &progress);
/// Everything but the checks.
Report runLab(Workbench &bench, const Request &request, const ProgressSink &progress);

/// Fills in the diff of a buffer that has both values.
void compareBuffer(Buffer &buffer, const buffer::ToleranceRequest &tolerance);

/// A warning that says why there were no checks.
Diagnostic uncheckedBecause(Diagnostic cause);
void prepareChecks(Workbench &bench, const Request &request, const ProgressSink &progress);
/// Runs the debug build on the CPU device, from fills of its own: they are the same in every process.
CheckReport checkLab(Workbench &bench, const Request &request, const ProgressSink &progress);

DeviceList listDevices();
std::vector<Remedy> examineInstallation();
BandwidthReport measureBandwidth(Workbench &bench, const std::string &device);

} // namespace wg::run
