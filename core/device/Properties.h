#pragma once

#include "core/base/Dim3.h"

#include <map>
#include <string>

namespace wg::device {

/// What a device is, and its limits. The defaults are those of compute capability 8.0.
struct Properties {
    std::string name;
    bool isGpu = false;
    int capability = 80; ///< 10 × major + minor.
    int multiprocessors = 1;
    uint64_t memoryBytes = 0;
    uint32_t maxThreadsPerBlock = 1024;
    Dim3 maxBlock{1024, 1024, 64};
    Dim3 maxGrid{2147483647, 65535, 65535};
    uint32_t sharedBytesPerBlock = 48 * 1024;
    uint32_t sharedBytesPerBlockOptIn = 163 * 1024;
    uint32_t constantBytes = 64 * 1024;
    uint32_t threadsPerMultiprocessor = 2048;
    uint32_t blocksPerMultiprocessor = 32;
    uint32_t registersPerMultiprocessor = 64 * 1024;
    uint32_t registersPerBlock = 64 * 1024;
    uint32_t sharedBytesPerMultiprocessor = 164 * 1024;
    uint32_t reservedSharedBytesPerBlock = 1024;

    // Only a GPU has the rest.
    double peakBytesPerSecond = 0;
    bool hasWatchdog = false; ///< It drives a display, so the system ends a launch that takes more than a few seconds.
    int driverVersion = 0;    ///< The newest CUDA that its driver supports: 12090 for 12.9.
    std::string pciBusId;
    std::map<int, int> attributes; ///< All that the driver tells, by CUdevice_attribute.
};

} // namespace wg::device
