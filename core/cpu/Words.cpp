#include "core/cpu/Words.h"

#include "core/base/Phrase.h"

namespace wg::cpu {

std::string nameThread(const ThreadId &id, Dim3 grid, Dim3 block)
{
    return phrase("Thread {} of block {}", describePosition(id.thread, block), describePosition(id.block, grid));
}

std::string nameRegion(Region::Origin origin, ptx::Space space)
{
    switch (origin) {
    case Region::Origin::Allocation: return phrase("an array");
    case Region::Origin::DynamicShared: return phrase("the dynamic shared memory");
    case Region::Origin::Reserved: return phrase("the shared memory of cooperative groups");
    case Region::Origin::Heap: return phrase("a block from malloc");
    case Region::Origin::Parameters: return phrase("the kernel's arguments");
    case Region::Origin::Frame: return phrase("the function's local variables");
    case Region::Origin::Variable: break;
    }
    return space == ptx::Space::Shared  ? phrase("a __shared__ variable")
           : space == ptx::Space::Const ? phrase("a __constant__ variable")
           : space == ptx::Space::Local ? phrase("a local variable")
                                        : phrase("a __device__ variable");
}

std::string stillRunning(const std::string &thread)
{
    return phrase("{} was still running here, so this may be a loop that never ends.", thread);
}

} // namespace wg::cpu
