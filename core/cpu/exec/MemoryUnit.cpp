#include "core/cpu/exec/MemoryUnit.h"

#include "core/cpu/program/Program.h"
#include "core/cpu/trace/Shuffle.h"

#include <cstring>
#include <utility>

namespace wg::cpu {
namespace {

constexpr uint32_t stackWordBytes = 4;
constexpr size_t sharedMargin = Shuffle::maxSpanBytes + Shuffle::overreadBytes;

/// The scratch rows after those of an access's operands.
constexpr size_t lowWords = 5;
constexpr size_t highWords = 6;

} // namespace

MemoryUnit::MemoryUnit(GangState &gang)
    : m_gang(gang), m_locator(gang), m_hasManyBlocks(gang.workshop.shape.blockCount() > 1),
      m_stackRowBytes(gang.workshop.shape.lanes() * stackWordBytes + 64),
      m_shared(size_t{gang.workshop.shape.sharedStride} * gang.workshop.shape.blockCount() + 2 * sharedMargin),
      m_stacks(size_t{gang.workshop.program.stackBytes} / stackWordBytes * m_stackRowBytes),
      m_stackRow(gang.workshop.patterns.tabulate([](unsigned lane) { return lane * stackWordBytes; }).pattern)
{}

std::span<std::byte> MemoryUnit::shared() const
{
    const GangShape &shape = m_gang.workshop.shape;
    return {m_shared.data() + sharedMargin, size_t{shape.sharedStride} * shape.blockCount()};
}

std::span<std::byte> MemoryUnit::stacks() const
{
    return {m_stacks.data(), size_t{m_gang.workshop.program.stackBytes} / stackWordBytes * m_stackRowBytes};
}

void MemoryUnit::clearShared()
{
    std::memset(shared().data(), 0, shared().size());
}

void MemoryUnit::prepare(const Op &op, const Reach &reach, uint32_t bytes) const
{
    m_gang.workshop.pendingSums.settle(*reach.region);
    if (m_gang.observer &&
        (!m_gang.watchpoint || m_gang.meetsWatchpoint(*reach.region, op.kind != OpKind::Load, reach.base, bytes,
                                                      reach.offsets, reach.pattern, *reach.lanes)))
        m_gang.observer->access(
            {op, *reach.region, reach.lanes->mask, bytes, reach.base, reach.offsets, reach.pattern != nullptr});
}

bool MemoryUnit::isOnePlace(const Reach &reach) const
{
    return reach.pattern == &m_gang.workshop.patterns.zero() && reach.region->space != ptx::Space::Local &&
           !spansBlocks(*reach.region);
}

std::byte *MemoryUnit::dataOf(const Reach &reach) const
{
    const Region &region = *reach.region;
    if (region.space == ptx::Space::Local)
        return m_stacks.data() + (region.offset + reach.base) * scaleOf(region);
    return (region.space == ptx::Space::Shared ? m_shared.data() + sharedMargin + region.offset : region.data) +
           reach.base;
}

uint32_t MemoryUnit::scaleOf(const Region &region) const
{
    return region.space == ptx::Space::Local ? m_stackRowBytes / stackWordBytes : 1;
}

const int32_t *MemoryUnit::physicalOffsets(const Reach &reach)
{
    if (!spansBlocks(*reach.region))
        return reach.offsets;
    m_gang.workshop.patterns.spreadAcrossBlocks(m_physicalOffsets.data(), reach.offsets, *reach.lanes);
    return m_physicalOffsets.data();
}

const Layout &MemoryUnit::layoutOf(const Reach &reach, uint32_t bytes)
{
    if (reach.pattern)
        return m_gang.workshop.patterns.layout(*reach.pattern, bytes, spansBlocks(*reach.region));
    m_layout.offsets = physicalOffsets(reach);
    m_gang.simd.classify(m_layout, bytes, *reach.lanes);
    return m_layout;
}

template <class Transfer>
void MemoryUnit::inStack(const Reach &reach, uint32_t offset, uint32_t bytes, Transfer &&transfer)
{
    Patterns &patterns = m_gang.workshop.patterns;
    const int64_t start = reach.region->offset + reach.base + offset;
    if (reach.pattern == &patterns.zero()) {
        transfer(m_stacks.data() + start / stackWordBytes * m_stackRowBytes + start % stackWordBytes,
                 stackRowLayout(bytes));
        return;
    }
    m_gang.simd.interleave(m_physicalOffsets.data(), reach.offsets, int32_t(start), m_stackRowBytes,
                           reach.lanes->loosely());
    m_layout.offsets = m_physicalOffsets.data();
    m_gang.simd.classify(m_layout, bytes, *reach.lanes);
    transfer(m_stacks.data(), m_layout);
}

void MemoryUnit::loadRows(const Op &op, const Reach &reach, const Rows &rows)
{
    const Simd &simd = m_gang.simd;
    const Lanes &lanes = *reach.lanes;
    const uint32_t bytes = ptx::byteSize(op.type);
    const auto count = unsigned(op.outputs.size());
    if (reach.region->space != ptx::Space::Local) {
        if (bytes >= 4 && reach.extent && reach.extent->hasOnlyEnds() && !spansBlocks(*reach.region))
            simd.choose(rows.data(), {op.type, count}, dataOf(reach), reach.offsets, *reach.extent, lanes);
        else
            simd.load(rows.data(), {op.type, count}, dataOf(reach), layoutOf(reach, bytes * count), lanes);
        return;
    }
    const auto loadPart = [&](void *row, ptx::Type type, uint32_t offset) {
        inStack(reach, offset, ptx::byteSize(type), [&](const std::byte *data, const Layout &layout) {
            simd.load(&row, {type, 1}, data, layout, lanes);
        });
    };
    for (unsigned element = 0; element < count; ++element) {
        if (bytes <= stackWordBytes) {
            loadPart(rows[element], op.type, element * bytes);
            continue;
        }
        auto *low = static_cast<uint32_t *>(m_gang.registers.scratch(lowWords));
        auto *high = static_cast<uint32_t *>(m_gang.registers.scratch(highWords));
        loadPart(low, ptx::Type::B32, element * bytes);
        loadPart(high, ptx::Type::B32, element * bytes + stackWordBytes);
        simd.joinWords(static_cast<uint64_t *>(rows[element]), low, high, lanes.exactly());
    }
}

void MemoryUnit::storeRows(const Op &op, const Reach &reach, const ConstRows &rows)
{
    const Simd &simd = m_gang.simd;
    const Lanes &lanes = *reach.lanes;
    const uint32_t bytes = ptx::byteSize(op.type);
    const auto count = unsigned(op.inputs.size() - 1);
    if (reach.region->space != ptx::Space::Local) {
        m_gang.hasStored = true;
        simd.store(rows.data(), {op.type, count}, dataOf(reach), layoutOf(reach, bytes * count), lanes);
        return;
    }
    const auto storePart = [&](const void *row, ptx::Type type, uint32_t offset) {
        inStack(reach, offset, ptx::byteSize(type), [&](std::byte *data, const Layout &layout) {
            simd.store(&row, {type, 1}, data, layout, lanes);
        });
    };
    for (unsigned element = 0; element < count; ++element) {
        if (bytes <= stackWordBytes) {
            storePart(rows[element], op.type, element * bytes);
            continue;
        }
        auto *low = static_cast<uint32_t *>(m_gang.registers.scratch(lowWords));
        auto *high = static_cast<uint32_t *>(m_gang.registers.scratch(highWords));
        simd.splitWords(low, high, static_cast<const uint64_t *>(rows[element]), lanes.loosely());
        storePart(low, ptx::Type::B32, element * bytes);
        storePart(high, ptx::Type::B32, element * bytes + stackWordBytes);
    }
}

void MemoryUnit::load(const Op &op)
{
    Registers &registers = m_gang.registers;
    const uint32_t elementBytes = ptx::byteSize(op.type);
    const uint32_t bytes = elementBytes * uint32_t(op.outputs.size());
    Rows rows{};
    Reach reach;
    if (m_locator.reachAll(op, bytes, reach)) {
        prepare(op, reach, bytes);
        if (isOnePlace(reach)) {
            const std::byte *data = dataOf(reach);
            for (const Slot output : op.outputs)
                registers[output] = {readElement(std::exchange(data, data + elementBytes), op.type)};
            return;
        }
        for (size_t at = 0; at < op.outputs.size(); ++at)
            rows[at] = registers.row(op.outputs[at]);
        loadRows(op, reach, rows);
        for (const Slot output : op.outputs)
            registers[output] = Value::inRow();
        return;
    }
    for (size_t at = 0; at < op.outputs.size(); ++at)
        registers.write(rows[at] = registers.scratch(at), op.outputs[at], {}, m_gang.active().loosely());
    m_locator.reachEach(op, bytes, [&](const Reach &part) {
        prepare(op, part, bytes);
        loadRows(op, part, rows);
    });
    for (size_t at = 0; at < op.outputs.size(); ++at)
        m_gang.assign(op.outputs[at], rows[at]);
}

MemoryUnit::ConstRows MemoryUnit::valueRows(const Op &op) const
{
    const Registers &registers = m_gang.registers;
    ConstRows rows{};
    for (size_t at = 1; at < op.inputs.size(); ++at)
        rows[at - 1] =
            registers.rowOf(op.inputs[at], registers[op.inputs[at]], m_gang.active().chunks, registers.scratch(at));
    return rows;
}

void MemoryUnit::store(const Op &op)
{
    const uint32_t bytes = ptx::byteSize(op.type) * uint32_t(op.inputs.size() - 1);
    const ConstRows rows = valueRows(op);
    m_locator.reach(op, bytes, [&](const Reach &reach) {
        prepare(op, reach, bytes);
        storeRows(op, reach, rows);
    });
}

bool MemoryUnit::peek(uint64_t address, unsigned lane, std::span<std::byte> bytes) const
{
    const auto [region, offset] = m_locator.placeOf(address, ptx::Space::Generic);
    if (!region || region->freed || offset < 0 || uint64_t(offset) + bytes.size() > region->bytes)
        return false;
    if (region->space == ptx::Space::Local) {
        for (size_t at = 0, from = region->offset + offset; at < bytes.size(); ++at, ++from)
            bytes[at] =
                m_stacks
                    .data()[from / stackWordBytes * m_stackRowBytes + lane * stackWordBytes + from % stackWordBytes];
        return true;
    }
    const GangShape &shape = m_gang.workshop.shape;
    const size_t ownPart = region->space == ptx::Space::Shared ? shape.blockOf(lane) * shape.sharedStride : 0;
    std::memcpy(bytes.data(), dataOf({region, offset}) + ownPart, bytes.size());
    return true;
}

} // namespace wg::cpu
