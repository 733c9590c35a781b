#pragma once

#include "core/cpu/exec/Memo.h"
#include "core/cpu/exec/Registers.h"

namespace wg::cpu {

class Patterns;

/// Remembers how branches on the threads' own indices, such as `if (tid < half)`, part a gang. For one thread.
class BranchMemo
{
public:
    struct Parting {
        Lanes whereSet;
        Lanes whereClear;
    };

    BranchMemo(const Simd &simd, const Program &program, const Patterns &patterns);

    /// Whether `op` compares only for the Branch after it.
    static bool feedsBranch(const Op &op)
    {
        const Op &next = *(&op + 1);
        return op.algebra == Algebra::Comparison && next.kind == OpKind::Branch && !next.beginsBlock &&
               next.inputs[0] == op.outputs[0];
    }

    /// How such an op parts all the gang's threads. Null if an operand is a row, or they have differed too often.
    const Parting *find(const Op &op, const Registers &registers);
    bool hasGivenUp(const Op &op) const { return m_memos[&op - m_firstOp].hasGivenUp(); }

private:
    const Simd &m_simd;
    const Op *m_firstOp;
    const Patterns &m_patterns;
    std::vector<Memo<std::array<Value, 2>, Parting>> m_memos;
};

} // namespace wg::cpu
