#include "core/check/watch/UnsetRegisters.h"

#include "core/ptx/Module.h"

#include <algorithm>

namespace wg::check {
namespace {

using cpu::LaneMask;
using cpu::Op;
using cpu::OpKind;
using cpu::Slot;

constexpr size_t maxOperands = cpu::maxComputeOperands;
constexpr uint64_t workOfUnsetLane = 8;

/// Whether it only moves and masks bits, as copies of structs and bit fields do.
bool movesBits(const Op &op)
{
    static constexpr std::string_view opcodes[] = {"mov", "and", "or",   "xor", "not", "lop3", "shl",
                                                   "shr", "shf", "prmt", "bfi", "bfe", "ld",   "unpack"};
    if (!op.instruction)
        return false;
    const ptx::Instruction &instruction = *op.instruction;
    if (instruction.opcode == "cvt")
        return std::ranges::none_of(instruction.types, ptx::isFloat) && !instruction.has("sat");
    return std::ranges::find(opcodes, instruction.opcode) != std::end(opcodes);
}

} // namespace

UnsetRegisters::UnsetRegisters(WatchedBlock &block)
    : m_block(block), m_rows(block.kernel.program->widths.size()), m_isDirty(m_rows.size())
{}

void UnsetRegisters::start()
{
    for (Slot slot = 0; m_dirtySlots != 0; ++slot)
        if (m_isDirty[slot])
            clear(slot, LaneMask(m_rows[slot]->lanes));
    m_misled.lanes = {};
    m_isMisled = false;
}

uint64_t UnsetRegisters::allBits(Slot slot) const
{
    const cpu::Width width = m_block.kernel.program->widths[slot];
    return width == cpu::Width::Bit ? 1 : width == cpu::Width::Word ? UINT32_MAX : UINT64_MAX;
}

void UnsetRegisters::assign(Slot slot, unsigned lane, const Unset &value)
{
    if (!m_isDirty[slot]) {
        if (!m_rows[slot])
            m_rows[slot] = std::make_unique<Row>(Row{.values = std::vector<Unset>(m_block.lanes)});
        m_isDirty[slot] = true;
        ++m_dirtySlots;
    }
    m_rows[slot]->lanes.set(lane);
    m_rows[slot]->values[lane] = value;
}

void UnsetRegisters::clear(Slot slot, const LaneMask &lanes)
{
    if (m_isDirty[slot] && !(m_rows[slot]->lanes -= lanes).any()) {
        m_isDirty[slot] = false;
        --m_dirtySlots;
    }
}

void UnsetRegisters::report(const Origin &origin, const Op &op, unsigned lane, Use use)
{
    const uint32_t site = m_block.callers.siteOf(op, lane);
    m_block
        .note({origin.cause, site, origin.site == Origin::unread ? site : origin.site, origin.array}, lane,
              {.use = use, .offset = origin.offset})
        .addOffset(origin.offset);
}

void UnsetRegisters::use(const Op &op, Slot slot, const LaneMask &lanes, Use use)
{
    if (!m_isDirty[slot])
        return;
    const LaneMask affected = m_rows[slot]->lanes & lanes;
    affected.forEach([&](unsigned lane) {
        const Unset &value = m_rows[slot]->values[lane];
        if (!m_block.kernel.factsOf(op).isPure) {
            report(value.origin, op, lane, use);
            return;
        }
        m_misled.values.resize(m_block.lanes);
        m_misled.values[lane] = value;
        m_misled.lanes.set(lane);
        m_isMisled = true;
    });
    clear(slot, affected);
}

void UnsetRegisters::follow(const Op &op, const LaneMask &lanes)
{
    const auto useAll = [&](std::span<const Slot> slots, Use how) {
        for (const Slot slot : slots)
            use(op, slot, lanes, how);
    };
    switch (op.kind) {
    case OpKind::Undefine: {
        const Unset value{allBits(op.outputs[0]), {.array = m_block.kernel.program->indexOf(op)}};
        lanes.forEach([&](unsigned lane) { assign(op.outputs[0], lane, value); });
        m_block.work += m_block.lanes;
        return;
    }
    case OpKind::Move:
    case OpKind::Compute: compute(op, lanes); break;
    case OpKind::Branch:
    case OpKind::Switch:
    case OpKind::Call: useAll(op.inputs, Use::Branch); break;
    case OpKind::Load:
    case OpKind::Store: useAll(op.inputs.first(1), Use::Address); break;
    case OpKind::Atomic:
        useAll(op.inputs.first(1), Use::Address);
        useAll(op.inputs.subspan(1), Use::Store);
        break;
    case OpKind::Warp: useAll(op.inputs.last(1), Use::Argument); return;
    case OpKind::Barrier:
    case OpKind::Malloc:
    case OpKind::Free: useAll(op.inputs, Use::Argument); break;
    default: break;
    }
    if (op.kind != OpKind::Move && op.kind != OpKind::Compute)
        for (const Slot slot : op.outputs)
            clear(slot, lanes);
    if (m_isMisled)
        mislead(op, lanes);
}

void UnsetRegisters::mislead(const Op &op, const LaneMask &lanes)
{
    if (!m_block.kernel.factsOf(op).isPure) {
        m_isMisled = (m_misled.lanes -= lanes).any();
        return;
    }
    for (const Slot slot : op.kind == OpKind::Call ? std::span<const Slot>() : op.outputs) {
        (m_misled.lanes & lanes).forEach([&](unsigned lane) {
            Origin origin = m_misled.values[lane].origin;
            origin.isComputed = true;
            assign(slot, lane, {allBits(slot), origin});
        });
    }
}

void UnsetRegisters::compute(const Op &op, const LaneMask &lanes)
{
    if (std::ranges::none_of(op.inputs, [&](Slot slot) { return m_isDirty[slot]; })) {
        for (const Slot slot : op.outputs)
            clear(slot, lanes);
        return;
    }
    LaneMask affected;
    for (const Slot slot : op.inputs)
        if (m_isDirty[slot])
            affected |= m_rows[slot]->lanes;
    affected &= lanes;
    const bool isBitwise = op.kind == OpKind::Compute && movesBits(op);
    affected.forEach([&](unsigned lane) {
        m_block.work += workOfUnsetLane;
        if (op.kind == OpKind::Move)
            assign(op.outputs[0], lane, m_rows[op.inputs[0]]->values[lane]);
        else
            computeLane(op, lane, isBitwise);
    });
    for (const Slot slot : op.outputs)
        clear(slot, lanes - affected);
}

// A bit of a bitwise result is unset if it changes with the unset bits of an input. The instruction itself says so.
void UnsetRegisters::computeLane(const Op &op, unsigned lane, bool isBitwise)
{
    const cpu::BlockView &view = *m_block.view;
    std::array<uint64_t, maxOperands> bits;
    std::fill_n(bits.begin(), op.outputs.size(), isBitwise ? 0 : UINT64_MAX);
    const Unset *first = nullptr;
    for (const Slot slot : op.inputs)
        first = first ? first : find(slot, lane);
    Origin origin = first->origin;

    if (op.algebra == cpu::Algebra::Select && !find(op.inputs[2], lane)) {
        const Unset *chosen = find(op.inputs[view.value(op.inputs[2], lane) ? 0 : 1], lane);
        bits[0] = chosen ? chosen->bits : 0;
        origin = chosen ? chosen->origin : origin;
    } else if (isBitwise) {
        std::array<uint64_t, maxOperands> zeros;
        std::array<uint64_t, maxOperands> ones;
        std::array<uint64_t, maxOperands> base;
        std::array<uint64_t, maxOperands> varied;
        for (size_t at = 0; at < op.inputs.size(); ++at) {
            const Unset *unset = find(op.inputs[at], lane);
            zeros[at] = view.value(op.inputs[at], lane) & ~(unset ? unset->bits : 0);
            ones[at] = zeros[at] | (unset ? unset->bits : 0);
        }
        op.scalar(base.data(), zeros.data(), op.variant);
        const auto vary = [&](const uint64_t *inputs) {
            op.scalar(varied.data(), inputs, op.variant);
            for (size_t at = 0; at < op.outputs.size(); ++at)
                bits[at] |= base[at] ^ varied[at];
        };
        vary(ones.data());
        for (size_t at = 0; at < op.inputs.size(); ++at) {
            if (zeros[at] != ones[at]) {
                std::swap(zeros[at], ones[at]);
                vary(zeros.data());
                std::swap(zeros[at], ones[at]);
            }
        }
    } else {
        // An instruction on a narrow type ignores the bits above it.
        const unsigned bytes = ptx::byteSize(op.type);
        const auto matters = [&](Slot slot) {
            const Unset *unset = find(slot, lane);
            return unset && (bytes == 0 || bytes >= 4 || unset->bits << (64 - 8 * bytes) != 0);
        };
        if (std::ranges::none_of(op.inputs, matters))
            bits.fill(0);
        origin.isComputed = true;
    }
    if (origin.site == Origin::unread)
        origin.site = m_block.callers.siteOf(op, lane);
    for (size_t at = 0; at < op.outputs.size(); ++at) {
        const Slot slot = op.outputs[at];
        if (const uint64_t unset = bits[at] & allBits(slot))
            assign(slot, lane, {unset, origin});
        else if (m_isDirty[slot])
            m_rows[slot]->lanes.reset(lane);
    }
}

} // namespace wg::check
