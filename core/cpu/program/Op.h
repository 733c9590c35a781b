#pragma once

#include "core/cpu/isa/Operation.h"

#include <span>
#include <string_view>

namespace wg::ptx {
struct Function;
}

namespace wg::cpu {

/// Where a value is kept. Registers that are never live together share a slot.
using Slot = uint32_t;

enum class Width : uint8_t { Bit, Word, DoubleWord };

constexpr Width widthOf(ptx::Type type)
{
    return type == ptx::Type::Pred ? Width::Bit : ptx::byteSize(type) == 8 ? Width::DoubleWord : Width::Word;
}

enum class OpKind : uint8_t {
    Undefine,   ///< Its output is a register that may be read before anything is assigned to it.
    Move,       ///< output = input
    Compute,    ///< An isa::Operation.
    Load,       ///< outputs = consecutive elements at inputs[0] + offset
    Store,      ///< consecutive elements at inputs[0] + offset = the other inputs
    Atomic,     ///< At inputs[0] + offset, with the other inputs; without an output if the old value is unused.
    Fence,      ///< `membar` or `fence`
    Barrier,    ///< inputs: its number, its thread count (0 for the whole block), and a predicate if it reduces one.
    Warp,       ///< An isa::WarpOperation, or __syncwarp if `warp` is null. The last input is the member mask.
    ActiveMask, ///< output = the active lanes of the thread's warp
    Clock,      ///< output = the time
    Jump,       ///< To `target`.
    Branch,     ///< To `target` where inputs[0] != `negated`.
    Switch,     ///< To targets[inputs[0]].
    Call,       ///< To `target`, or to the function that inputs[0] points to. Moves before it pass the arguments.
    Return,     ///< To inputs[0].
    Enter,      ///< A function's first op: its frame, `offset` bytes at inputs[0] in the thread's stack, is new.
    Exit,
    Trap,
    Printf, ///< output = vprintf(inputs)
    Assert, ///< __assertfail(inputs)
    Malloc, ///< output = malloc(inputs[0])
    Free,
};

/// How an integer result follows from operands that are a scalar plus a pattern over the threads.
enum class Algebra : uint8_t {
    None,
    Opaque,      ///< No rule, but the result is worth remembering.
    Sum,         ///< a + b; also marks an Atomic that adds integers.
    Difference,  ///< a - b, -a or ~a
    Convert,     ///< To as many bits, or fewer.
    Widen,       ///< From 32 bits to 64.
    Product,     ///< a × b, perhaps + c
    WideProduct, ///< The same, with a and b widened.
    ShiftLeft,
    ShiftRight,
    Or,
    And,
    Quotient,
    Remainder,
    Extreme, ///< `min` or `max`
    Comparison,
    Select, ///< `selp`, of any type
    Logic,  ///< `and` or `or` of predicates
};

/// The most inputs, and the most outputs, of a Compute op.
constexpr unsigned maxComputeOperands = 6;

enum class BarrierMode : uint8_t { Sync, Arrive, Count, All, Any };

/// One step of a Program. Most come from one PTX instruction; a guard becomes a Branch around its instruction.
struct Op {
    OpKind kind = OpKind::Move;
    Algebra algebra = Algebra::None;
    ptx::Type type = ptx::Type::None;       ///< Of a memory element, or of a computation's first input.
    ptx::Space space = ptx::Space::Generic; ///< As the instruction states it.
    BarrierMode barrier = BarrierMode::Sync;
    bool negated = false;          ///< Of a Branch; also marks `not.pred`.
    bool beginsBlock = false;      ///< Threads can wait before it.
    bool hasUnseenNanBits = false; ///< Its result only goes into arithmetic that treats every NaN alike.
    bool polls = false;            ///< It reads what another thread may change, or closes a loop that does.
    bool internal = false; ///< A load or store that passes an argument or saves a register, not one of the source.
    uint8_t verdicts = 0;  ///< Of a Comparison: bit 0 if a < b, bit 1 if a == b and bit 2 if a > b.
    uint32_t variant = 0;
    uint32_t target = 0; ///< An index into Program::ops.
    std::span<const Slot> outputs;
    std::span<const Slot> inputs;
    int64_t offset = 0;
    std::string_view spelling; ///< Of a Compute: its opcode, its modifiers and then its types, such as "fma.rn.f32".
    isa::ScalarFunction scalar = nullptr;
    isa::VectorFunction vector = nullptr;
    isa::AtomicFunction atomic = nullptr;
    const isa::WarpOperation *warp = nullptr;
    std::span<const uint32_t> targets;             ///< For a Call, the module's functions that it may reach.
    const ptx::Instruction *instruction = nullptr; ///< What it was made from; null for a function's prologue.
    const ptx::Function *function = nullptr;

    /// Whether it can go to `target` within its function.
    bool jumps() const { return kind == OpKind::Jump || kind == OpKind::Branch; }
};

} // namespace wg::cpu
