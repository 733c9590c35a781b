#pragma once

#include "core/cpu/memory/Region.h"
#include "core/cpu/program/Op.h"

#include <deque>
#include <memory>
#include <set>

namespace wg::ptx {
struct Module;
} // namespace wg::ptx

namespace wg::cpu {

constexpr uint32_t maxStaticSharedBytes = 48 * 1024;
constexpr uint32_t maxStackBytes = 512 * 1024;
/// The part of each thread's stack that holds the frames of recursive functions.
constexpr uint32_t recursionStackBytes = 16 * 1024;
constexpr uint32_t frameAlignment = 16;

/// A value that does not change while a block runs.
struct Constant {
    enum class Kind : uint8_t {
        Literal,
        Parameter,   ///< `value` is an offset into the kernel's parameters, and `type` what is read there.
        ThreadIndex, ///< For this and the next three, `value` is the axis.
        BlockIndex,
        BlockSize,
        GridSize,
        Lane,
        Warp,
        LaneMask, ///< `value` has bit 0 for the lanes below, bit 1 for the lane itself and bit 2 for those above.
        DynamicSharedBytes, ///< Plus `value`.
        GridWorkspace,      ///< The address of what a grid-wide barrier counts in, shifted right by `value`.
    };

    Kind kind = Kind::Literal;
    ptx::Type type = ptx::Type::None;
    Width width = Width::Word;
    uint64_t value = 0;

    auto operator<=>(const Constant &) const = default;
};

struct Parameter {
    uint32_t offset = 0;
    uint32_t bytes = 0;
};

/// The persistent slots that may be live before an op.
struct LiveSlots {
    std::span<const Slot> own;
    std::span<const Slot> inCallers;
};

/// A kernel with all that it calls, as one list of ops. Callees come before their callers, so running the lowest
/// waiting op first brings diverged threads together again. It does not change once it is made.
struct Program {
    Program() = default;
    Program(const Program &) = delete;
    Program &operator=(const Program &) = delete;

    std::shared_ptr<const ptx::Module> module;
    const ptx::Function *kernel = nullptr;
    std::vector<Op> ops;
    uint32_t entry = 0;

    /// Slots are the constants, then temporaries, which are dead wherever threads can wait, then the rest.
    std::vector<Constant> constants;
    Slot firstPersistent = 0;
    std::vector<Width> widths;
    std::vector<LiveSlots> live; ///< By op, for those where threads can wait.

    std::vector<Parameter> parameters;
    std::vector<Region> sharedRegions; ///< The first is the dynamic shared memory, whose size a launch sets.
    std::vector<Region> localRegions;  ///< The first is the whole stack.
    uint32_t staticSharedBytes = 0;
    uint32_t stackBytes = 0;
    std::vector<uint32_t> functionEntries; ///< By index in the module; noEntry for one that cannot be called.
    static constexpr uint32_t noEntry = ~0U;

    bool usesWarps = false;     ///< It can tell which threads share a warp.
    bool needsOwnBlock = false; ///< It cannot run in step with other blocks.
    bool polls = false;         ///< It has a loop that may wait for another thread.
    bool synchronisesGrid = false;

    /// What the ops' spans and pointers refer to.
    std::deque<std::vector<uint32_t>> lists;
    std::deque<isa::WarpOperation> warpOperations;
    std::set<std::string> spellings;

    uint32_t indexOf(const Op &op) const { return uint32_t(&op - ops.data()); }
    /// The index after the last op of the function that this one is in.
    uint32_t endOfFunction(uint32_t op) const;
    /// A launch's arguments as they lie in parameter space. Throws Error if they do not fit the parameters.
    std::vector<std::byte> pack(std::span<const std::vector<std::byte>> arguments) const;
};

} // namespace wg::cpu
