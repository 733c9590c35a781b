#pragma once

#include "core/compile/Compile.h"
#include "core/device/Device.h"
#include "core/os/Memory.h"

#include <algorithm>

namespace wg::program {

// Plain values: whoever only shows them needs none of this folder's code.

/// Device memory that a program has had: an allocation, or a variable of its source.
struct Allocation {
    std::string name; ///< Unique in the recording.
    std::string file; ///< Empty for the main source.
    int line = 0;
    device::Address address = 0; ///< As the program saw it.
    uint64_t bytes = 0;
    compile::Type element;      ///< Its `bytes` are 0 if nothing told its type.
    std::vector<uint64_t> rows; ///< Of pitched memory: every extent but the last.
    uint32_t unit = 0;
    std::string symbol; ///< A variable's, in that unit.

    bool operator==(const Allocation &) const = default;
};

/// A place in an allocation. With several rows, they start `pitch` bytes apart.
struct Region {
    uint32_t allocation = 0;
    uint64_t offset = 0;
    uint64_t pitch = 0;

    bool operator==(const Region &) const = default;
};

/// One thing that a program had the device do.
struct Step {
    enum class Kind : uint8_t {
        Load, ///< All the device code, afresh.
        Allocate,
        Free,
        Upload,
        Download, ///< From `target`.
        Copy,
        Fill,
        Launch,
    };

    Kind kind = Kind::Load;
    std::string file;
    int line = 0;
    double milliseconds = 0;
    Region target;
    Region source;
    uint64_t bytes = 0; ///< Of each row.
    uint64_t rows = 1;
    uint8_t value = 0;
    /// Where in Recording::data the bytes are. A download has them only if they may be addresses.
    std::optional<uint32_t> block;
    uint64_t blockOffset = 0;

    uint32_t unit = 0;
    std::string kernel; ///< Its name.
    device::Launch launch;
    std::vector<uint32_t> buffers; ///< The allocations that its arguments point into.
};

/// All that a program did on the device, up to a limit. Checks, stepping and the timeline replay this, so that the
/// user's host code runs only once.
struct Recording {
    std::vector<compile::Request> units; ///< What gave each source's device code.
    std::vector<Allocation> allocations;
    std::vector<Step> steps;
    std::vector<std::shared_ptr<const os::Memory>> data;
    uint64_t heapBytes = 8 << 20; ///< For `malloc` in kernels.
    uint64_t launches = 0;
    uint64_t unrecordedLaunches = 0; ///< Those that came after the limit.
};

/// Whether an element's bytes may hold device addresses.
inline bool mayHoldAddresses(const compile::Type &element)
{
    return element.bytes == 0 || element.scalar == compile::Scalar::Pointer ||
           std::ranges::count(element.fields, compile::Scalar::Pointer, &compile::Field::scalar) > 0;
}

/// So many allocations, the first, are shown as buffers.
inline constexpr size_t maxBuffers = 200;
/// Larger allocations are left as they come, so that a program can ask for most of the memory and use little of it.
inline constexpr uint64_t maxPoisonedBytes = 256 << 20;
inline constexpr size_t maxRecordedSteps = 50'000;
inline constexpr uint64_t maxRecordedBytes = uint64_t{1} << 30;

} // namespace wg::program
