#pragma once

#include "core/replay/Profile.h"
#include "core/replay/engine/Take.h"

namespace wg::replay {

/// One warp's load or store. Each lane's bytes are aligned to their size.
struct Request {
    uint32_t lanes = 0;
    uint32_t bytes = 0;
    std::array<int64_t, cpu::warpLanes> addresses{};
};

struct Cost {
    uint32_t actual = 0;
    uint32_t ideal = 0;
};

/// Also appends the numbers of the sectors.
Cost sectorsOf(const Request &request, std::vector<int64_t> &sectors);
Cost wavefrontsOf(const Request &request, bool isWrite);

/// What the access costs and why, and what would help.
std::string adviceOn(const WarpAccess &access, const buffer::Layout &layout);

} // namespace wg::replay
