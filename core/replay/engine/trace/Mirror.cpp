#include "core/replay/engine/trace/Mirror.h"

#include "core/cpu/memory/Address.h"

namespace wg::replay {

using cpu::OpKind;

Mirror::Mirror(const Code &code, unsigned warp, bool keepsShared)
    : m_code(code), m_warp(warp), m_keepsShared(keepsShared), m_setLanes(code.program.widths.size(), ~0U),
      m_storedShared(code.sharedRegions.size(), {INT64_MAX, 0})
{
    plan.stack = state.allocate(size_t{code.program.stackBytes} / 4 * StatePlan::stackWordBytes);
    const size_t sharedBytes = keepsShared ? code.sharedRegions.front().offset + code.sharedRegions.front().bytes : 0;
    plan.shared = state.allocate(sharedBytes);
    plan.sharedFlags = state.allocate(sharedBytes);
}

void Mirror::start(const cpu::BlockView &view)
{
    m_view = &view;
    m_depths = {};
    m_lanesAtDepth = {~0U};
}

size_t Mirror::bytes() const
{
    size_t total = sizeof *this + state.bytes().size() + m_scratch.size() + m_setLanes.size() * sizeof(uint32_t);
    for (const auto &functions : m_registers)
        for (const std::vector<Register> &registers : functions)
            total += sizeof(Activation) + registers.size() * sizeof(Register);
    return total;
}

template <class Visit>
void Mirror::forEachActivation(uint32_t function, uint32_t lanes, Visit &&visit)
{
    while (lanes != 0) {
        const unsigned depth = m_depths[std::countr_zero(lanes)];
        const uint32_t part = lanes & m_lanesAtDepth[depth];
        if (depth >= plan.activations.size()) {
            plan.activations.resize(depth + 1, std::vector<std::optional<Activation>>(m_code.routines.size()));
            m_registers.resize(depth + 1, std::vector<std::vector<Register>>(m_code.routines.size()));
        }
        std::optional<Activation> &activation = plan.activations[depth][function];
        if (!activation) {
            activation = Activation{.rows = m_code.routines[function].rows};
            activation->start = state.allocate(activation->lanesInside() + 4);
            m_registers[depth][function].resize(m_code.routines[function].registers);
        }
        visit(*activation, m_registers[depth][function], part);
        lanes &= ~part;
    }
}

void Mirror::assign(const Activation &activation, uint32_t row, const Register &from, uint32_t lanes)
{
    state.setLanes(activation.setLanes(row), lanes, from.setLanes);
    cpu::forEachBit(lanes, [&](unsigned lane) {
        state.set(activation.low(row, lane), uint32_t(from.values[lane]));
        state.set(activation.high(row, lane), uint32_t(from.values[lane] >> 32));
    });
}

void Mirror::enter(const cpu::Op &op, uint32_t function, uint32_t lanes)
{
    forEachActivation(function, lanes,
                      [&](const Activation &activation, std::vector<Register> &registers, uint32_t part) {
                          state.setLanes(activation.lanesInside(), part, ~0U);
                          for (uint32_t row = 0; row < activation.rows; ++row)
                              state.setLanes(activation.setLanes(row), part, 0);
                          for (Register &each : registers)
                              each.setLanes &= ~part;
                          std::map<uint32_t, uint32_t> lanesByFrame;
                          cpu::forEachBit(part, [&](unsigned lane) {
                              const auto frame = uint32_t(valueOf(op.inputs[0], lane));
                              state.set(activation.frameOf(lane), frame);
                              state.set(activation.callOf(lane), m_calls[lane]);
                              if (op.offset != 0 && frame + uint64_t(op.offset) <= m_code.program.stackBytes)
                                  lanesByFrame[frame] |= 1U << lane;
                          });
                          for (const auto &[frame, sharing] : lanesByFrame)
                              for (uint32_t at = frame; at < frame + op.offset; ++at)
                                  state.setLanes(plan.stackSetLanes(at), sharing, 0);
                      });
}

void Mirror::changeDepth(uint32_t lanes, int change)
{
    cpu::forEachBit(lanes, [&](unsigned lane) {
        m_lanesAtDepth[m_depths[lane]] &= ~(1U << lane);
        m_depths[lane] += change;
        if (m_depths[lane] == m_lanesAtDepth.size())
            m_lanesAtDepth.push_back(0);
        m_lanesAtDepth[m_depths[lane]] |= 1U << lane;
    });
}

uint32_t Mirror::setResult(const cpu::Op &op, const OpNote &note, uint32_t lanes) const
{
    if (op.kind != OpKind::Move && op.kind != OpKind::Compute)
        return op.kind == OpKind::Undefine ? 0 : ~0U;
    uint32_t all = ~0U;
    uint32_t any = op.inputs.empty() ? ~0U : 0;
    for (const cpu::Slot slot : op.inputs) {
        all &= m_setLanes[slot];
        any |= m_setLanes[slot];
    }
    if (op.algebra == cpu::Algebra::Select)
        cpu::forEachBit(lanes & ~all & m_setLanes[op.inputs[2]], [&](unsigned lane) {
            all |= m_setLanes[op.inputs[valueOf(op.inputs[2], lane) ? 0 : 1]] & 1U << lane;
        });
    return note.mergesBits ? any : all;
}

void Mirror::before(const cpu::Op &op, uint32_t lanes)
{
    const uint32_t index = m_code.program.indexOf(op);
    const OpNote &note = m_code.notes[index];
    m_setResults.fill(setResult(op, note, lanes));
    if (op.kind == OpKind::Enter)
        enter(op, note.function, lanes);
    if (note.forgottenRows.empty() && note.bindings.empty())
        return;
    forEachActivation(note.function, lanes,
                      [&](const Activation &activation, std::vector<Register> &registers, uint32_t part) {
                          for (const uint32_t row : note.forgottenRows)
                              state.setLanes(activation.setLanes(row), part, 0);
                          for (const OpNote::Binding &binding : note.bindings) {
                              if (binding.source) {
                                  assign(activation, binding.row, registers[*binding.source], part);
                                  continue;
                              }
                              Register constant{.setLanes = ~0U};
                              constant.values.fill(binding.constant);
                              assign(activation, binding.row, constant, part);
                          }
                      });
}

void Mirror::after(const cpu::Op &op, uint32_t lanes)
{
    const uint32_t index = m_code.program.indexOf(op);
    const OpNote &note = m_code.notes[index];
    // Other ops run between a meeting's start and its end.
    if (op.kind == OpKind::Barrier || op.kind == OpKind::Warp)
        m_setResults.fill(~0U);
    for (size_t at = 0; at < op.outputs.size(); ++at) {
        uint32_t &set = m_setLanes[op.outputs[at]];
        set = (set & ~lanes) | (m_setResults[at % m_setResults.size()] & lanes);
    }
    for (const OpNote::Result &result : note.results) {
        forEachActivation(note.function, lanes,
                          [&](const Activation &activation, std::vector<Register> &registers, uint32_t part) {
                              Register &target = registers[result.target];
                              target.setLanes = (target.setLanes & ~part) | (m_setLanes[result.slot] & part);
                              const auto uniform = m_view->isUniform(result.slot)
                                                       ? std::optional(valueOf(result.slot, std::countr_zero(part)))
                                                       : std::nullopt;
                              cpu::forEachBit(part, [&](unsigned lane) {
                                  target.values[lane] = uniform ? *uniform : valueOf(result.slot, lane);
                              });
                              for (const uint32_t row : result.rows)
                                  assign(activation, row, target, part);
                          });
    }
    if (op.kind == OpKind::Call) {
        cpu::forEachBit(lanes, [&](unsigned lane) { m_calls[lane] = index; });
        changeDepth(lanes, 1);
    } else if (op.kind == OpKind::Return) {
        forEachActivation(note.function, lanes, [&](const Activation &activation, auto &, uint32_t part) {
            state.setLanes(activation.lanesInside(), part, 0);
        });
        changeDepth(lanes, -1);
    }
}

/// A value counts as set if any byte of it is, since copies of structs carry their padding along.
bool Mirror::isSet(const cpu::Region &region, int64_t offset, uint32_t bytes, unsigned lane) const
{
    for (uint32_t at = 0; at < bytes; ++at) {
        const auto place = uint32_t(region.offset + offset + at);
        if (region.space == ptx::Space::Local    ? state.get<uint32_t>(plan.stackSetLanes(place)) >> lane & 1
            : region.space == ptx::Space::Shared ? state.get<bool>(plan.sharedFlags + place)
                                                 : bytes < 4 || region.data[offset + at] != buffer::poison)
            return true;
    }
    return false;
}

void Mirror::storeInStack(const cpu::Access &access, unsigned lane)
{
    const cpu::Op &op = access.op;
    auto place = uint32_t(access.region.offset + access.offsetOf(m_warp * cpu::warpLanes + lane));
    for (const cpu::Slot slot : op.inputs.subspan(1)) {
        uint64_t value = valueOf(slot, lane);
        for (unsigned byte = 0; byte < byteSize(op.type); ++byte, ++place, value >>= 8) {
            state.set(plan.stackByte(place, lane), uint8_t(value));
            state.setLanes(plan.stackSetLanes(place), 1U << lane, m_setLanes[slot]);
        }
    }
}

void Mirror::noteSharedStore(const cpu::Access &access)
{
    auto &[from, to] = m_storedShared[cpu::address::sharedRegionOf(uint32_t(access.region.address))];
    access.lanes.forEach([&, &from = from, &to = to](unsigned lane) {
        const int64_t offset = access.offsetOf(lane);
        from = std::min(from, offset);
        to = std::max(to, offset + access.bytes);
        const size_t flags = plan.sharedFlags + access.region.offset + offset;
        for (uint32_t at = 0; at < access.bytes; ++at)
            state.set(flags + at, true);
    });
}

void Mirror::access(const cpu::Access &access)
{
    const cpu::Op &op = access.op;
    const cpu::Region &region = access.region;
    const uint32_t lanes = access.lanes.warp(m_warp);
    const bool isLocal = region.space == ptx::Space::Local;
    const bool isKeptShared = region.space == ptx::Space::Shared && m_keepsShared;
    if (op.kind != OpKind::Load) {
        if (isKeptShared)
            noteSharedStore(access);
        else if (isLocal)
            cpu::forEachBit(lanes, [&](unsigned lane) { storeInStack(access, lane); });
        return;
    }
    const Array *array = lanes != 0 && region.data ? m_code.take.arrayOf(region) : nullptr;
    if (!isLocal && !isKeptShared && (!array || array->isFilled))
        return;
    cpu::forEachBit(lanes, [&](unsigned lane) {
        const uint32_t size = byteSize(op.type);
        for (size_t at = 0; at < op.outputs.size(); ++at)
            if (!isSet(region, access.offsetOf(m_warp * cpu::warpLanes + lane) + int64_t(at * size), size, lane))
                m_setResults[at] &= ~(1U << lane);
    });
}

void Mirror::copyShared()
{
    for (size_t index = 0; index < m_storedShared.size(); ++index) {
        const auto [from, to] = std::exchange(m_storedShared[index], {INT64_MAX, 0});
        if (from >= to)
            continue;
        const cpu::Region &region = m_code.sharedRegions[index];
        m_scratch.resize(to - from);
        m_view->peek(region.address + from, 0, m_scratch);
        const size_t start = plan.shared + region.offset + from;
        for (size_t at = 0; at < m_scratch.size();) {
            if ((start + at) % 8 == 0 && at + 8 <= m_scratch.size()) {
                state.set(start + at, valueAt<uint64_t>(m_scratch, at));
                at += 8;
            } else {
                state.set(start + at, m_scratch[at]);
                ++at;
            }
        }
    }
}

} // namespace wg::replay
