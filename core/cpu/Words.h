#pragma once

#include "core/base/Finding.h"
#include "core/cpu/memory/Region.h"

/// What the device's own faults and the checks' findings say alike.
namespace wg::cpu {

/// "Thread (3, 1) of block 2", to start a sentence.
std::string nameThread(const ThreadId &id, Dim3 grid, Dim3 block);
/// For a region whose name in the source is not known: "a block from malloc".
std::string nameRegion(Region::Origin origin, ptx::Space space);
/// A sentence on the thread that a timeout names.
std::string stillRunning(const std::string &thread);

} // namespace wg::cpu
