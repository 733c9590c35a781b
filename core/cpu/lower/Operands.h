#pragma once

#include "core/cpu/lower/Frame.h"

namespace wg::cpu::lower {

/// Turns PTX operands into references of the width that an instruction's type has.
class Operands
{
public:
    struct Address {
        Ref base;
        int64_t offset;
    };

    Operands(Emitter &emitter, Frame &frame) : m_emitter(emitter), m_frame(frame) {}

    /// The operands from `first` up to `last`, with their lists spread out.
    static std::vector<const ptx::Operand *> flattened(const ptx::Instruction &instruction, size_t first, size_t last);

    Ref input(const ptx::Operand &operand, ptx::Type type);
    /// Where to put a result. finishOutputs() must follow the node that writes it.
    Ref output(const ptx::Operand &operand, ptx::Type type);
    /// Extends the results that are narrower than their registers.
    void finishOutputs();
    Address address(const ptx::Operand &operand, ptx::Space space);
    Ref registerAt(uint32_t index) const;

private:
    struct NarrowResult {
        Ref wide;
        Ref narrow;
        bool isSigned;
    };

    Ref resized(Ref value, Width width);

    Emitter &m_emitter;
    Frame &m_frame;
    std::vector<NarrowResult> m_narrowResults;
};

} // namespace wg::cpu::lower
