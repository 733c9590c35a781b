#pragma once

#include "core/run/Report.h"

namespace wg::run {

struct DeviceInfo {
    std::string id; ///< For Request::device: "gpu:0" or "cpu".
    device::Properties properties;
};

struct DeviceList {
    std::vector<DeviceInfo> devices; ///< The GPUs and then the CPU device, so the first is what "auto" means.
    std::string gpuProblem;          ///< If there is no GPU: why, and what to do.
};

/// How many float operations a GPU can finish in a cycle.
int cudaCores(const device::Properties &card);

/// One property, ready to show.
struct DeviceFact {
    std::string group; ///< "Device", "Memory", "Launch limits", ...; facts of one group are adjacent.
    std::string name;
    std::string value;
    std::string meaning; ///< A sentence.
};

/// All that CUDA's deviceQuery prints; for the CPU device, what applies to it. A pure function.
std::vector<DeviceFact> describe(const device::Properties &device);

/// One line of the doctor's findings.
struct Remedy {
    std::string subject;                ///< "NVRTC", "NVIDIA driver", "Host C++ compiler", ...
    Severity severity = Severity::Note; ///< Note: in order. Warning: something optional is missing.
    std::string state;                  ///< What was found.
    std::string advice;                 ///< What to do; empty if it is in order.
};

/// The speed of one kind of copy.
struct Bandwidth {
    enum class Direction : uint8_t { ToDevice, FromDevice, WithinDevice };

    Direction direction = Direction::ToDevice;
    bool isPinned = false;
    uint64_t bytes = 0;
    Timing time;

    /// A copy within the device counts its reads and its writes.
    double gigabytesPerSecond() const;
    /// "Host to device, pinned"
    std::string name() const;
};

struct BandwidthReport {
    device::Properties device;
    std::vector<Bandwidth> results; ///< Each kind of copy at several sizes, smallest first.
    std::string error;
};

} // namespace wg::run
