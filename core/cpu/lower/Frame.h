#pragma once

#include "core/cpu/Observer.h"
#include "core/cpu/lower/Emitter.h"

namespace wg::ptx {
struct Operand;
}

namespace wg::cpu::lower {

/// Where one function keeps its variables in local and parameter space.
///
/// A function that is not recursive has its frame at a fixed place in the stack, so the addresses in it are constants.
/// A recursive one has it at the stack pointer. A scalar parameter is a register. An aggregate is written by the
/// caller into its own frame, and passed by address, as is the place for an aggregate result.
class Frame
{
public:
    /// `base` is the frame's fixed place; nothing for a recursive function.
    Frame(Emitter &emitter, std::optional<uint32_t> base, const LoweringOptions &options);

    /// The register that stands for a parameter: its value if it is a scalar, else the address of its bytes.
    std::optional<Ref> registerOf(uint32_t variable) const { return m_variables[variable].held; }
    /// For a kernel's parameter, its offset among them all.
    std::optional<uint32_t> kernelParameter(uint32_t variable) const { return m_variables[variable].kernelOffset; }
    /// A variable's address in its own space.
    Ref addressOf(uint32_t variable, int64_t offset, Width width);
    /// The address, in a region of its own, of the source's variable at this offset of the `__local_depot`.
    std::optional<Ref> namedVariableAt(int64_t offset);

private:
    struct Place {
        std::optional<Ref> held;
        std::optional<uint32_t> kernelOffset;
        uint32_t offset = 0;  ///< In the frame.
        uint64_t address = 0; ///< If the frame has a fixed place.
    };

    void placeKernelParameters();
    void placeLocalVariable(uint32_t variable, const LoweringOptions &options);
    void placeAggregateArguments();
    uint64_t addRegion(Region::Origin origin, const FrameVariable &extent);

    Emitter &m_emitter;
    const ptx::Function &m_function;
    std::optional<uint32_t> m_base;
    std::vector<Place> m_variables;
    std::map<int64_t, uint64_t> m_namedVariables;
};

} // namespace wg::cpu::lower
