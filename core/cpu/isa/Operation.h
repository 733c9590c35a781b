#pragma once

#include "core/ptx/Type.h"

#include <optional>
#include <vector>

namespace wg::ptx {
struct Instruction;
}

/// What instructions compute. Where operands come from, and which threads are active, is not known here.
///
/// A register is a row of lanes, one per thread: a bit each for a predicate, 64 bits for the 64-bit types, and
/// 32 bits for all others. An operation reads only the low bits that its type has, and extends a narrower result to
/// 32 bits as its type's sign says.
namespace wg::cpu::isa {

/// Vector functions take lanes in chunks of this many, on every SIMD target.
constexpr unsigned chunkLanes = 16;

struct Input {
    const void *data; ///< The row, which need not be aligned; if `uniform`, one uint64_t that all lanes have.
    bool uniform;
};

struct Chunks {
    uint64_t active; ///< Bit c is set if chunk c is to be computed. Its inactive lanes hold arbitrary bits.
    /// Indexed by chunk: the lanes to write. If null, every lane of an active chunk may be written.
    const uint16_t *masks;
};

/// Values are zero-extended from their lane's width, and predicates are 0 or 1.
using ScalarFunction = void (*)(uint64_t *outputs, const uint64_t *inputs, uint32_t variant);
/// `output` may be one of the inputs. A predicate's row and `masks` are read and written in whole 64-bit words.
using VectorFunction = void (*)(void *output, const Input *inputs, Chunks chunks, uint32_t variant);

/// An instruction's operands with their lists flattened: `outputs` is its first operand, and `inputs` the others.
struct Signature {
    std::vector<ptx::Type> outputs;
    std::vector<ptx::Type> inputs;
};

/// An instruction whose result in each thread depends only on that thread's operands.
struct Operation {
    Signature signature;
    ScalarFunction scalar = nullptr;
    VectorFunction vector = nullptr; ///< The same meaning; only for common forms with one output.
    uint32_t variant = 0;
    bool readsCarry = false;  ///< The carry flag is one more input, 0 or 1 in a 32-bit lane, after the signature's.
    bool writesCarry = false; ///< Likewise, one more output.
};

/// An instruction that the threads of a warp execute together. The member mask is not part of its signature.
struct WarpOperation {
    Signature signature;
    /// Each pointer is to one warp's 32 lanes. `lanes` take part, and only their outputs are written, which overlap
    /// no input.
    void (*apply)(void *const *outputs, const void *const *inputs, uint32_t lanes, uint32_t variant) = nullptr;
    uint32_t variant = 0;
    bool hasMemberMask = true; ///< As its last operand. Without one, the whole warp takes part.
    /// For a shuffle, the lane whose value `lane` receives; b and c are its second and third inputs.
    unsigned (*sourceLane)(unsigned lane, uint32_t b, uint32_t c, uint32_t variant) = nullptr;
};

/// What `atom` or `red` leaves in a cell.
using AtomicFunction = uint64_t (*)(uint64_t old, uint64_t b, uint64_t c, ptx::Space space);

/// Each gives nothing for an instruction of another kind, or with a modifier that it does not know.
/// Vector functions are those of the SIMD target that Highway would dispatch to at the time of the call.
std::optional<Operation> decode(const ptx::Instruction &instruction);
std::optional<WarpOperation> decodeWarp(const ptx::Instruction &instruction);
AtomicFunction decodeAtomic(const ptx::Instruction &instruction);

} // namespace wg::cpu::isa
