#include "core/cpu/exec/Registers.h"

#include "core/cpu/program/Program.h"

namespace wg::cpu {
namespace {

/// With a cache line to spare, so that the same lane of many rows does not fall into one cache set.
size_t rowBytes(Width width, uint32_t lanes)
{
    return width == Width::Bit ? sizeof(LaneMask) : lanes * (width == Width::Word ? 4 : 8) + 64;
}

} // namespace

Registers::Registers(const Simd &simd, const Program &program, uint32_t lanes)
    : m_simd(simd), m_widths(program.widths.data()), m_values(program.widths.size()), m_rows(program.widths.size()),
      m_scratchBytes(rowBytes(Width::DoubleWord, lanes))
{
    size_t operands = 0;
    for (const Op &op : program.ops)
        operands = std::max(operands, op.inputs.size() + op.outputs.size());
    size_t bytes = 0;
    for (size_t slot = program.constants.size(); slot < m_rows.size(); ++slot)
        bytes += rowBytes(m_widths[slot], lanes);
    m_storage = ZeroedBytes(bytes + (operands + spareScratch) * m_scratchBytes);

    m_scratch = m_storage.data();
    for (size_t slot = program.constants.size(); slot < m_rows.size(); ++slot) {
        m_rows[slot] = m_scratch;
        m_scratch += rowBytes(m_widths[slot], lanes);
    }
}

void Registers::evaluate(const Op &op, const Value *inputs, void *const *outputs, const Lanes &lanes,
                         isa::Chunks chunks) const
{
    std::array<isa::Input, maxComputeOperands> rows;
    for (size_t at = 0; at < op.inputs.size(); ++at) {
        const Value &value = inputs[at];
        rows[at] = {value.isUniform() ? &value.base : rowOf(op.inputs[at], value, chunks.active, scratch(at)),
                    value.isUniform()};
    }
    if (op.vector) {
        op.vector(outputs[0], rows.data(), chunks, op.variant);
        return;
    }
    lanes.mask.forEach([&](unsigned lane) {
        std::array<uint64_t, maxComputeOperands> in;
        std::array<uint64_t, maxComputeOperands> out;
        for (size_t at = 0; at < op.inputs.size(); ++at)
            in[at] = rows[at].uniform ? inputs[at].base : readLane(rows[at].data, width(op.inputs[at]), lane);
        op.scalar(out.data(), in.data(), op.variant);
        for (size_t at = 0; at < op.outputs.size(); ++at)
            writeLane(outputs[at], width(op.outputs[at]), lane, out[at]);
    });
}

} // namespace wg::cpu
