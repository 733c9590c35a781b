#include "core/cpu/exec/BranchMemo.h"

#include "core/cpu/exec/Patterns.h"
#include "core/cpu/program/Program.h"

namespace wg::cpu {

BranchMemo::BranchMemo(const Simd &simd, const Program &program, const Patterns &patterns)
    : m_simd(simd), m_firstOp(program.ops.data()), m_patterns(patterns), m_memos(program.ops.size())
{}

const BranchMemo::Parting *BranchMemo::find(const Op &op, const Registers &registers)
{
    const std::array operands{registers[op.inputs[0]], registers[op.inputs[1]]};
    if (operands[0].isRow() || operands[1].isRow())
        return nullptr;
    return m_memos[&op - m_firstOp].find(operands, [&] {
        const Lanes &threads = m_patterns.threads();
        void *predicate = registers.scratch(operands.size());
        registers.evaluate(op, operands.data(), &predicate, threads, threads.loosely());
        Parting parting;
        m_simd.part(threads, predicate, parting.whereSet, parting.whereClear);
        return parting;
    });
}

} // namespace wg::cpu
