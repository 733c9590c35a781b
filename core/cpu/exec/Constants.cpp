#include "core/cpu/exec/Constants.h"

#include "core/cpu/exec/GangState.h"
#include "core/cpu/program/Program.h"

namespace wg::cpu {

Value valueOf(const Constant &constant, Workshop &workshop, const LaunchState &launch)
{
    using Kind = Constant::Kind;
    const GangShape &shape = workshop.shape;
    Patterns &patterns = workshop.patterns;
    const auto along = [&](Dim3 triple) {
        return constant.value == 0 ? triple.x : constant.value == 1 ? triple.y : triple.z;
    };
    switch (constant.kind) {
    case Kind::Literal: return {constant.value};
    case Kind::Parameter: return {readElement(launch.parameters.data + constant.value, constant.type)};
    case Kind::ThreadIndex:
        if (along(shape.block) == 1)
            return {};
        return patterns.tabulate([&](unsigned lane) { return along(shape.block.at(shape.threadOf(lane))); });
    case Kind::BlockIndex:
        if (along(shape.blocks) == 1)
            return {};
        return patterns.tabulate([&](unsigned lane) { return along(shape.blocks.at(shape.blockOf(lane))); });
    case Kind::BlockSize: return {along(shape.block)};
    case Kind::GridSize: return {along(launch.grid)};
    case Kind::Lane: return patterns.tabulate([&](unsigned lane) { return shape.threadOf(lane) % warpLanes; });
    case Kind::Warp: return patterns.tabulate([&](unsigned lane) { return shape.threadOf(lane) / warpLanes; });
    case Kind::LaneMask:
        return patterns.tabulate([&](unsigned lane) {
            const uint32_t own = 1U << shape.threadOf(lane) % warpLanes;
            const uint32_t below = own - 1;
            return (constant.value & 1 ? below : 0) | (constant.value & 2 ? own : 0) |
                   (constant.value & 4 ? ~(own | below) : 0);
        });
    case Kind::DynamicSharedBytes: return {launch.sharedRegions.front().bytes + constant.value};
    case Kind::GridWorkspace: return {uint32_t(launch.gridWorkspace >> constant.value)};
    }
    return {};
}

} // namespace wg::cpu
