#pragma once

#include "core/check/kernel/Places.h"
#include "core/check/kernel/Pointers.h"
#include "core/check/kernel/Role.h"
#include "core/cpu/program/Program.h"

namespace wg::check {

/// A branch by which a thread can get around a barrier or a warp instruction, and then go on working.
struct Detour {
    uint32_t branch = 0;
    bool whenTaken = false;
};

struct OpFacts {
    Place place;
    Role role = Role::Read;
    bool releases = false;      ///< A fence, or an access with one built in.
    bool isBlockScoped = false; ///< What it releases reaches only its own block.
    bool isTicket = false;      ///< An atomic, or a call that makes one, whose result is tested.
    bool mayTakeOver =
        false;              ///< A ticket of the user's own making: a lock or a flag, not the inside of a group's sync.
    bool isPure = false;    ///< It is in a library's function that only computes, such as expf.
    bool isPrinted = false; ///< A store of one of printf's arguments.
    bool startsDetour = false;
    std::vector<Detour> detours; ///< Of a barrier, a warp instruction, or a call that leads to one.
};

/// How a kernel may use an array.
struct Usage {
    Roles roles = 0;
    uint32_t smallestBytes = 16;
};

/// A kernel with what can be told about it before it runs. It does not change, so any thread may read it.
struct Kernel {
    Kernel(std::unique_ptr<cpu::Program> lowered, std::span<const std::string> headers);

    const OpFacts &factsOf(const cpu::Op &op) const { return facts[program->indexOf(op)]; }
    Usage usageOf(Sources sources) const;
    /// Whether threads depend on each other across blocks, so that only one core can run them the same way each time.
    bool needsOneWorker() const { return hasFences || waits || usesHeap; }

    std::shared_ptr<cpu::Program> program;
    std::vector<OpFacts> facts;
    Pointers pointers;
    bool hasFences = false;
    bool hasDeviceFences = false;
    bool hasTickets = false;
    bool waits = false; ///< A loop of it may wait for another thread.
    bool usesHeap = false;
};

/// The bytes that one thread loads or stores.
inline uint32_t accessBytes(const cpu::Op &op)
{
    const size_t elements = op.kind == cpu::OpKind::Load    ? op.outputs.size()
                            : op.kind == cpu::OpKind::Store ? op.inputs.size() - 1
                                                            : 1;
    return uint32_t(elements) * ptx::byteSize(op.type);
}

} // namespace wg::check
