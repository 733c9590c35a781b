#pragma once

#include "core/base/Dim3.h"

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
};

} // namespace wg::device
