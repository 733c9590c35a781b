#include "core/worker/Soundness.h"

#include <algorithm>

namespace wg::worker {

bool isSound(const buffer::ElementType &type)
{
    return std::ranges::all_of(type.components, [&](const buffer::Component &component) {
        return uint64_t{component.offset} + byteSize(component.scalar) <= type.bytes;
    });
}

bool isSound(const buffer::Layout &layout)
{
    double bytes = std::max(layout.type.bytes, 1U);
    for (const uint64_t extent : layout.shape)
        bytes *= double(std::max<uint64_t>(extent, 1));
    return layout.shape.size() <= buffer::maxDimensions && bytes < 0x1p62;
}

bool isSound(const device::Properties &device)
{
    constexpr uint32_t most = 1 << 16;
    return std::max({uint32_t(device.capability), uint32_t(device.multiprocessors), device.maxThreadsPerBlock,
                     device.threadsPerMultiprocessor, device.blocksPerMultiprocessor}) <= most;
}

bool isSound(const run::Buffer &buffer)
{
    const run::Values &first = buffer.device ? buffer.device : buffer.before ? buffer.before : buffer.host;
    for (const run::Values &values : {buffer.before, buffer.device, buffer.host}) {
        if (values && (values->size() != buffer.layout.bytes() || bool(values->remote) != bool(first->remote)))
            return false;
    }
    const auto &diff = buffer.diff;
    return !diff || (diff->tolerances.size() == buffer.layout.type.components.size() &&
                     ((!diff->firstIndex && diff->mismatches == 0) || diff->firstIndex < buffer.layout.count()));
}

bool isSound(const program::Recording &recording)
{
    const auto isAllocation = [&](uint32_t index) { return index < recording.allocations.size(); };
    return std::ranges::all_of(recording.steps, [&](const program::Step &step) {
        using Kind = program::Step::Kind;
        if (step.kind == Kind::Launch)
            return step.unit < recording.units.size() && std::ranges::all_of(step.buffers, isAllocation);
        const auto isRegion = [&](const program::Region &region) {
            return region == program::Region() || isAllocation(region.allocation);
        };
        const bool hasTarget = step.kind >= Kind::Allocate && step.kind <= Kind::Fill;
        return isRegion(step.source) && (hasTarget ? isAllocation(step.target.allocation) : isRegion(step.target));
    });
}

bool isSound(const replay::History &history)
{
    const auto isElement = [&](const std::string &bytes) {
        return bytes.empty() || bytes.size() >= history.type.bytes;
    };
    const auto isWhole = [&](const auto &write) { return write.bytes.size() >= history.type.bytes; };
    return isElement(history.initialBytes) && isElement(history.finalBytes) &&
           std::ranges::all_of(history.writes, isWhole) && std::ranges::all_of(history.hostWrites, isWhole);
}

bool isSound(const replay::SharedArray &array)
{
    return array.bytes.size() >= array.layout.bytes();
}

bool isSound(const replay::Stop &stop)
{
    return !stop.frames.empty() && std::ranges::all_of(stop.warp, [&](const replay::WarpLane &lane) {
        return lane.values.size() >= stop.warpColumns.size();
    });
}

} // namespace wg::worker
