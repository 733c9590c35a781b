#pragma once

#include "core/program/Build.h"
#include "core/program/Recording.h"

namespace wg::program {

struct ExecuteOptions {
    std::vector<std::string> arguments;
    std::string input;
    /// If set, it takes the place of `input`, and is called on another thread. See os::Child::Command::moreInput.
    std::function<std::string(const std::stop_token &)> moreInput;
    std::string folder;            ///< Its working directory.
    device::LaunchControl control; ///< The deadline is for the whole program.
    /// How many bytes of the allocations' last values to keep.
    uint64_t keptBytes = 0;
    /// The allocation that each of BuildRequest::capturedArrays is as large as.
    std::map<std::string, std::string> allocationOfArray;
    /// As it prints; and with no text, a few times a second while it does not.
    std::function<void(std::string_view text, bool isError)> onOutput = [](std::string_view, bool) {};
    /// When a program that gets `moreInput` stops doing anything at all, and when it goes on.
    std::function<void(bool isWaiting)> onWait = [](bool) {};
    /// Asked before each launch, with all that came before it. False ends the program.
    std::function<bool(const Recording &, const Step &)> mayLaunch = [](const Recording &, const Step &) {
        return true;
    };
};

struct Outcome {
    struct Buffer {
        Allocation allocation;
        std::shared_ptr<const os::Memory> values; ///< As it was freed, or at the end. Null if they were not kept.
    };

    struct Total {
        double milliseconds = 0;
        uint64_t bytes = 0;
    };

    Recording recording;
    std::vector<Buffer> buffers; ///< The first maxBuffers allocations and variables, in order.
    std::map<std::string, std::shared_ptr<const os::Memory>> hostArrays;
    std::vector<Finding> findings;
    std::vector<Diagnostic> notes;
    int exitCode = 0;
    Total uploads;
    Total kernels;
    Total downloads;
};

/// Runs a program that has been built, in a process of its own, and serves its CUDA calls on this device until it ends.
/// Throws Error if it cannot start, or if it launches a kernel that the device cannot execute.
Outcome execute(const Program &program, device::Device &device, const ExecuteOptions &options);

} // namespace wg::program
