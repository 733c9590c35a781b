#pragma once

#include "core/cpu/program/Program.h"

namespace wg::replay {

/// What becomes of a load or a store in the machine's own code.
struct Merge {
    bool isAbsorbed = false; ///< Another one does its work.
    uint32_t bytes = 0;      ///< If not 0, it is this wide, and starts at the multiple of that below its own address.
    std::vector<uint32_t> parts{0}; ///< It makes a request at each of these offsets from its own address.
};

/// By op. ptxas joins neighbouring accesses to shared memory into one of 8 or 16 bytes where it can prove them aligned,
/// and narrows or splits a load of four words of which only two are used.
std::vector<Merge> mergesOf(const cpu::Program &program);

} // namespace wg::replay
