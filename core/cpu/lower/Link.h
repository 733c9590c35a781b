#pragma once

#include "core/cpu/lower/Passes.h"

namespace wg::cpu {
struct Program;
}

namespace wg::cpu::lower {

class CallGraph;

struct AllocatedRoutine {
    Routine routine;
    Allocation allocation;
};

/// Numbers the slots and lays the routines, which are indexed as the module's functions, end to end in `program`.
void link(Program &program, const CallGraph &calls, std::vector<AllocatedRoutine> &routines);

} // namespace wg::cpu::lower
