#include "core/base/Finding.h"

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

} // namespace wg
