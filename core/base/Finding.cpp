#include "core/base/Finding.h"

#include <fmt/core.h>

namespace wg {

std::string_view name(FindingKind kind)
{
    switch (kind) {
    case FindingKind::OutOfBounds: return "out-of-bounds";
    case FindingKind::Misaligned: return "misaligned";
    case FindingKind::UninitializedRead: return "uninitialized-read";
    case FindingKind::Race: return "race";
    case FindingKind::BarrierDivergence: return "barrier-divergence";
    case FindingKind::WarpMask: return "warp-mask";
    case FindingKind::Assert: return "assert";
    case FindingKind::Deadlock: return "deadlock";
    case FindingKind::Timeout: return "timeout";
    case FindingKind::DeviceFault: return "device-fault";
    case FindingKind::OverBudget: return "over-budget";
    case FindingKind::ApiMisuse: return "api-misuse";
    case FindingKind::Leak: return "leak";
    case FindingKind::HostCrash: return "host-crash";
    }
    return {};
}

std::string describePosition(Dim3 position, Dim3 extent)
{
    if (extent.z > 1)
        return fmt::format("({}, {}, {})", position.x, position.y, position.z);
    return extent.y > 1 ? fmt::format("({}, {})", position.x, position.y) : std::to_string(position.x);
}

} // namespace wg
