#pragma once

#include "core/cpu/isa/Fragment.h"

namespace wg::cpu::isa {

/// In the order of their names in MatrixShape.cpp.
enum class Element : uint32_t { F16, BF16, TF32, F32, F64, S32, S8, U8, S4, U4, B1 };

/// The matrices of D = A × B + C.
enum class Role { A, B, C, D };

/// All that the modifiers of an `mma` or a `wmma` say. It is a WarpOperation's variant.
struct MatrixShape {
    uint32_t log2M : 3;
    uint32_t log2N : 3;
    uint32_t log2K : 4;
    uint32_t elements : 16; ///< Four bits for each Role.
    uint32_t isWmma : 1;
    uint32_t isSparse : 1;
    uint32_t saturates : 1;
    uint32_t usesXor : 1;
    /// For doubles, the Modes::Rounding. For four products, 1 if A is by column plus 2 if B is by row.
    uint32_t detail : 2;

    static std::optional<MatrixShape> of(const ptx::Instruction &instruction);

    unsigned m() const { return 1u << log2M; }
    unsigned n() const { return 1u << log2N; }
    unsigned k() const { return 1u << log2K; }
    Element element(Role role) const { return Element(elements >> unsigned(role) * 4 & 15); }
    /// Each eight lanes multiply matrices of their own.
    bool isFourProducts() const { return k() == 4 && element(Role::A) == Element::F16; }
    /// Of a sparse A, the half that is stored.
    Fragment fragment(Role role) const;
};

} // namespace wg::cpu::isa
