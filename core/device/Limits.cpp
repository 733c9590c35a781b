#include "core/device/Limits.h"

#include "core/base/Phrase.h"

namespace wg::device {
namespace {

std::optional<std::string> brokenExtent(bool isGrid, Dim3 extent, Dim3 limit)
{
    for (auto [axis, member] : {std::pair{'x', &Dim3::x}, {'y', &Dim3::y}, {'z', &Dim3::z}}) {
        if (extent.*member == 0)
            return isGrid ? phrase("The grid's {} dimension is 0, and it must be at least 1.", axis)
                          : phrase("The block's {} dimension is 0, and it must be at least 1.", axis);
        if (extent.*member > limit.*member)
            return isGrid ? phrase("The grid's {} dimension is {}, and the limit is {}.", axis, extent.*member,
                                   limit.*member)
                          : phrase("The block's {} dimension is {}, and the limit is {}.", axis, extent.*member,
                                   limit.*member);
    }
    return std::nullopt;
}

} // namespace

std::optional<std::string> brokenLimit(const Properties &device, const KernelResources &kernel, Dim3 grid, Dim3 block,
                                       uint64_t dynamicSharedBytes)
{
    if (block.volume() > device.maxThreadsPerBlock)
        return phrase("A block of {} threads is too large: the limit is {} threads per block.", block.volume(),
                      device.maxThreadsPerBlock);
    if (auto broken = brokenExtent(false, block, device.maxBlock))
        return broken;
    if (auto broken = brokenExtent(true, grid, device.maxGrid))
        return broken;
    if (block.volume() > kernel.maxThreadsPerBlock)
        return phrase("A block of {} threads is too large for this kernel: its registers or its __launch_bounds__ "
                      "limit it to {} threads per block.",
                      block.volume(), kernel.maxThreadsPerBlock);
    const uint64_t sharedBytes = dynamicSharedBytes + kernel.staticSharedBytes;
    if (sharedBytes > device.sharedBytesPerBlockOptIn)
        return phrase("A block needs {} bytes of shared memory, and the limit is {} bytes per block.", sharedBytes,
                      device.sharedBytesPerBlockOptIn);
    return std::nullopt;
}

} // namespace wg::device
