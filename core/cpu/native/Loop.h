#pragma once

#include "core/cpu/memory/ZeroedBytes.h"
#include "core/cpu/native/CodeCache.h"
#include "core/cpu/program/Op.h"
#include "core/cpu/simd/Lanes.h"

#include <string>

/// Turns a run of vector ops into one machine-code loop over chunks, in which values stay in registers.
namespace wg::cpu::native {

/// How one instruction is done with machine instructions.
struct Form;

/// What the processor offers. Without either, there are no loops.
enum class Target : uint8_t { None, Avx2, Avx512 };
Target currentTarget();

/// `spelling` is as Op::spelling. Null if the target has no form for it.
const Form *findForm(std::string_view spelling, Target target);
std::vector<std::string> formSpellings();
/// Whether its result, if a NaN, may have other bits than a GPU's. The form "nan" mends those.
bool makesOddNans(const Form &form);
/// Whether its result does not depend on which NaN an input is.
bool ignoresNanBits(const Form &form);

/// One value, or one store, for each lane.
struct Node {
    enum class Kind : uint8_t {
        Scalar,    ///< scalars[scalar] in every lane
        Row,       ///< What `row` held before the loop.
        Offsets,   ///< A pattern's, extended to `width`.
        Compute,   ///< `form` of the inputs
        LoadRun,   ///< At the pointer scalars[scalar] + starts[chunk] + displacement, each lane's element in turn.
        LoadSplat, ///< There, one element for all the chunk's lanes.
        StoreRun,
        StoreRow, ///< It follows every use of that row's Row.
    };

    Kind kind = Kind::Scalar;
    Width width = Width::Word;
    ptx::Type type = ptx::Type::None; ///< Of an element of memory.
    bool keepsOthers = false;         ///< A StoreRow must leave the inactive lanes alone.
    bool prefetches = false;          ///< scalars[scalar + 1] is how far the pointer is likely to move by the next run.
    bool mayBeOddNan = false;         ///< It needs mending before its bits are seen.
    uint32_t scalar = 0;
    int32_t displacement = 0;
    std::vector<uint32_t> inputs; ///< Earlier nodes.
    const Form *form = nullptr;
    const void *row = nullptr;
    const int32_t *places = nullptr; ///< For a run that is shuffled, each lane's offset from its chunk's start.
    const int32_t *table = nullptr;  ///< The offsets, or the starts.
};

/// The machine code of some nodes, with the memory that it works in. For one thread.
class Loop
{
public:
    /// All rows lie within 2 GB of one another. Throws Forbidden.
    Loop(std::span<const Node> nodes, size_t scalarCount, Target target);

    uint64_t *scalars() const { return reinterpret_cast<uint64_t *>(m_data.data()); }
    void run(const Lanes &lanes) const;

private:
    std::shared_ptr<const uint8_t> m_code;
    ZeroedBytes m_data;
    int32_t m_controlAt = 0;
    unsigned m_groupChunks = 1;
};

} // namespace wg::cpu::native
