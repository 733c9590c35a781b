#include "core/cpu/exec/GangShape.h"

namespace wg::cpu {

LaneMask GangShape::threadsWithin(Dim3 extent) const
{
    LaneMask threads;
    for (uint32_t index = 0; index < blockCount(); ++index)
        if (const Dim3 place = blocks.at(index); place.x < extent.x && place.y < extent.y && place.z < extent.z)
            for (uint32_t thread = 0; thread < block.volume(); ++thread)
                threads.set(laneOf(index, thread));
    return threads;
}

} // namespace wg::cpu
