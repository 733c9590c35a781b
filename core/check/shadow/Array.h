#pragma once

#include "core/check/kernel/Kernel.h"
#include "core/check/kernel/Names.h"
#include "core/check/shadow/History.h"
#include "core/check/shadow/SetBytes.h"

#include <unordered_map>

namespace wg::check {

/// What the checks know of an allocation, a variable, or one block's shared array.
struct Array {
    std::string name;
    std::string symbol; ///< Of a variable.
    uint64_t bytes = 0;
    Layout layout;
    SetBytes set;

    // For the launch at hand.
    Usage usage;
    std::unique_ptr<History> history; ///< Null if the kernel cannot race on it.

    void markSet(uint64_t offset, uint64_t count)
    {
        if (count == bytes)
            set.markAll();
        else if (!set.isComplete())
            set.mark(offset, count);
    }

    void beginLaunch(Usage use)
    {
        usage = use;
        history = canRace(usage.roles) ? std::make_unique<History>(bytes, usage.smallestBytes) : nullptr;
    }
};

/// Those in global and constant memory, by their address.
using Arrays = std::unordered_map<uint64_t, Array>;

} // namespace wg::check
