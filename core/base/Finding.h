#pragma once

#include "core/base/Diagnostic.h"
#include "core/base/Dim3.h"

#include <optional>
#include <string_view>

namespace wg {

enum class FindingKind {
    OutOfBounds,
    Misaligned,
    UninitializedRead,
    Race,
    BarrierDivergence,
    WarpMask,
    Assert,
    Deadlock,
    Timeout,
    DeviceFault,
    OverBudget,
    ApiMisuse,
    Leak,
    HostCrash,
};

/// The kind's name in reports, such as "out-of-bounds".
std::string_view name(FindingKind kind);

/// One thread of one launch.
struct ThreadId {
    Dim3 block{0, 0, 0};
    Dim3 thread{0, 0, 0};

    bool operator==(const ThreadId &) const = default;
};

/// A position as messages give it: "17" in a one-dimensional extent, else "(1, 2)" or "(1, 2, 3)".
std::string describePosition(Dim3 position, Dim3 extent);

/// A mistake seen while running. It describes the first occurrence, and counts them all.
struct Finding {
    FindingKind kind = FindingKind::DeviceFault;
    Severity severity = Severity::Error;
    std::string file; ///< Empty for the lab itself.
    int line = 0;
    int otherLine = 0; ///< A race's other access, or the read that produced an uninitialised value.
    std::string buffer;
    std::optional<int64_t> index; ///< A flat element index into `buffer`.
    int launch = 0;               ///< From 0, in the order run.
    std::optional<ThreadId> thread;
    std::optional<ThreadId> otherThread;
    uint64_t count = 1;
    std::string message;
    std::vector<int64_t> cells; ///< Some of the elements of `buffer` that are involved, for the inspector.

    bool operator==(const Finding &) const = default;
};

} // namespace wg
