#include "core/device/Limits.h"

#include <fmt/core.h>

namespace wg::device {
namespace {

std::optional<std::string> brokenExtent(std::string_view what, Dim3 extent, Dim3 limit)
{
    for (auto [axis, member] : {std::pair{'x', &Dim3::x}, {'y', &Dim3::y}, {'z', &Dim3::z}}) {
        if (extent.*member == 0)
            return fmt::format("The {}'s {} dimension is 0, and it must be at least 1.", what, axis);
        if (extent.*member > limit.*member)
            return fmt::format("The {}'s {} dimension is {}, and the limit is {}.", what, axis, extent.*member,
                               limit.*member);
    }
    return std::nullopt;
}

} // namespace

std::optional<std::string> brokenLimit(const Properties &device, const KernelResources &kernel, Dim3 grid, Dim3 block,
                                       uint64_t dynamicSharedBytes)
{
    if (block.volume() > device.maxThreadsPerBlock)
        return fmt::format("A block of {} threads is too large: the limit is {} threads per block.", block.volume(),
                           device.maxThreadsPerBlock);
    if (auto broken = brokenExtent("block", block, device.maxBlock))
        return broken;
    if (auto broken = brokenExtent("grid", grid, device.maxGrid))
        return broken;
    if (block.volume() > kernel.maxThreadsPerBlock)
        return fmt::format("A block of {} threads is too large for this kernel: its registers or its __launch_bounds__ "
                           "limit it to {} threads per block.",
                           block.volume(), kernel.maxThreadsPerBlock);
    const uint64_t sharedBytes = dynamicSharedBytes + kernel.staticSharedBytes;
    if (sharedBytes > device.sharedBytesPerBlockOptIn)
        return fmt::format("A block needs {} bytes of shared memory, and the limit is {} bytes per block.", sharedBytes,
                           device.sharedBytesPerBlockOptIn);
    return std::nullopt;
}

} // namespace wg::device
