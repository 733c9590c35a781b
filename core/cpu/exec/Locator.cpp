#include "core/cpu/exec/Locator.h"

#include "core/base/Phrase.h"
#include "core/cpu/Words.h"
#include "core/cpu/memory/Memory.h"
#include "core/cpu/program/Program.h"

#include <utility>

namespace wg::cpu {
namespace {

bool allows(const Region &region, const Op &op)
{
    return op.kind == OpKind::Load || (region.space != ptx::Space::Const && region.space != ptx::Space::Param);
}

/// A variable's place in the stack is the compiler's, so it counts for alignment. Other regions start aligned.
uint64_t alignedPart(const Region &region, int64_t offset)
{
    return uint64_t(offset) + (region.space == ptx::Space::Local ? region.offset : 0);
}

std::string nameOf(const Region &region)
{
    return region.origin == Region::Origin::Allocation && !region.name.empty()
               ? "`" + region.name + "`"
               : nameRegion(region.origin, region.space);
}

std::string wordWildAccess(const BadAccess &access, const std::string &thread)
{
    const bool reads = access.op.kind == OpKind::Load;
    const auto address = uint64_t(access.offset);
    if (address < (uint64_t{1} << 32) && access.op.space != ptx::Space::Shared)
        return reads ? phrase("{} reads through a null pointer.", thread)
                     : phrase("{} writes through a null pointer.", thread);
    return reads ? phrase("{} reads at {:#x}, which is not in any of the device's memory.", thread, address)
                 : phrase("{} writes at {:#x}, which is not in any of the device's memory.", thread, address);
}

std::string withFlaw(const std::string &clause, const BadAccess &access)
{
    switch (access.reason) {
    case BadAccess::Reason::OutOfBounds: return phrase("{}, which has {} bytes.", clause, access.region->bytes);
    case BadAccess::Reason::Misaligned: return phrase("{}, which is not a multiple of {}.", clause, access.bytes);
    case BadAccess::Reason::Freed: return phrase("{}, which has been freed.", clause);
    default: return phrase("{}, which kernels can only read.", clause);
    }
}

} // namespace

Locator::Place Locator::placeOf(uint64_t address, ptx::Space space) const
{
    const LaunchState &launch = *m_gang.launch;
    const uint32_t segment = address::segmentOf(address);
    const Region *region = nullptr;
    if (space == ptx::Space::Shared || segment == address::sharedSegment) {
        // Shared addresses wrap at 32 bits, so that tile[threadIdx.x - 1] is just before the tile.
        const uint32_t index = address::sharedRegionOf(uint32_t(address));
        if (index < launch.sharedRegions.size())
            return {&launch.sharedRegions[index], int64_t{uint32_t(address)} - address::ofSharedRegion(index)};
    } else if (segment >= address::firstConstantSegment || segment < address::firstDeviceSegment) {
        region = launch.memory.find(address);
    } else if (segment == address::parameterSegment) {
        region = &launch.parameters;
    } else if (const uint32_t index = segment - address::firstLocalSegment;
               index < launch.program.localRegions.size()) {
        region = &launch.program.localRegions[index];
    }
    return {region, int64_t(address - (region ? region->address : 0))};
}

bool Locator::reachAll(const Op &op, const Value &value, uint32_t bytes, Reach &reach)
{
    const Lanes &lanes = m_gang.active();
    const Registers &registers = m_gang.registers;
    const Slot slot = op.inputs[0];
    const uint64_t first =
        value.isRow() ? registers.lane(slot, lanes.first) : value.at(lanes.first, registers.width(slot));
    const auto [region, offset] = placeOf(first + op.offset, op.space);
    if (!region || region->freed || !allows(*region, op))
        return false;

    const Pattern *pattern = value.isRow() ? nullptr : value.pattern ? value.pattern : &m_gang.workshop.patterns.zero();
    if (!pattern && !m_gang.simd.narrow(m_offsets.data(), registers.row(slot), registers.width(slot), first, lanes))
        return false;
    const int32_t *offsets = pattern ? pattern->offsets : m_offsets.data();
    reach = {region, offset - offsets[lanes.first], offsets, pattern, &lanes};
    const auto fits = [&](const Extent &extent) {
        return reach.base + extent.min >= 0 && uint64_t(reach.base + extent.max) + bytes <= reach.region->bytes &&
               ((alignedPart(*reach.region, reach.base) | extent.bits) & (bytes - 1)) == 0;
    };
    if (pattern)
        return fits(pattern->extent) || fits(m_gang.simd.extent(offsets, lanes));
    reach.extent = m_gang.simd.extent(offsets, lanes);
    return fits(*reach.extent);
}

std::optional<BadAccess::Reason> Locator::flawOf(const Op &op, const Place &place, uint32_t bytes)
{
    using Reason = BadAccess::Reason;
    if (!place.region)
        return Reason::Wild;
    if (place.region->freed)
        return Reason::Freed;
    if (place.offset < 0 || uint64_t(place.offset) + bytes > place.region->bytes)
        return Reason::OutOfBounds;
    if (alignedPart(*place.region, place.offset) & (bytes - 1))
        return Reason::Misaligned;
    return allows(*place.region, op) ? std::nullopt : std::optional(Reason::ReadOnly);
}

void Locator::reachEach(const Op &op, uint32_t bytes, const std::function<void(const Reach &)> &visit)
{
    // All the addresses are read first, because a load may overwrite them.
    std::array<Place, maxLanes> places;
    LaneMask good;
    m_gang.active().mask.forEach([&](unsigned lane) {
        const Place &place = places[lane] = placeOf(m_gang.registers.lane(op.inputs[0], lane) + op.offset, op.space);
        if (const auto flaw = flawOf(op, place, bytes))
            reject({op, *flaw, place.region, lane, bytes, place.offset});
        else
            good.set(lane);
    });
    // Regions are gathered within a word of lanes at a time, which bounds the search when every lane has its own.
    for (unsigned word = 0; word < LaneMask::wordCount; ++word) {
        for (uint64_t &left = good.words[word]; left;) {
            const Place &first = places[word * 64 + std::countr_zero(left)];
            Lanes lanes;
            forEachBit(left, [&](unsigned bit) {
                const unsigned lane = word * 64 + bit;
                const int64_t distance = places[lane].offset - first.offset;
                if (places[lane].region == first.region && distance == int32_t(distance)) {
                    m_offsets[lane] = int32_t(distance);
                    lanes.mask.set(lane);
                }
            });
            left &= ~lanes.mask.words[word];
            m_gang.simd.summarise(lanes);
            visit({first.region, first.offset, m_offsets.data(), nullptr, &lanes});
        }
    }
}

void Locator::reject(const BadAccess &access) const
{
    if (m_gang.observer) {
        m_gang.observer->badAccess(access);
    } else if (!std::exchange(m_gang.hasFaulted, true)) {
        m_gang.launch->failSoon(findingOf(access));
    }
}

Finding Locator::findingOf(const BadAccess &access) const
{
    using Reason = BadAccess::Reason;
    const bool reads = access.op.kind == OpKind::Load;
    const std::string thread = m_gang.nameOf(access.lane);
    if (access.reason == Reason::Wild)
        return m_gang.findingAt(FindingKind::OutOfBounds, access.op, access.lane, wordWildAccess(access, thread));
    const Region &region = *access.region;
    const std::string what =
        reads ? phrase("{} reads {} bytes at offset {} of {}", thread, access.bytes, access.offset, nameOf(region))
              : phrase("{} writes {} bytes at offset {} of {}", thread, access.bytes, access.offset, nameOf(region));
    Finding finding =
        m_gang.findingAt(access.reason == Reason::Misaligned ? FindingKind::Misaligned : FindingKind::OutOfBounds,
                         access.op, access.lane, withFlaw(what, access));
    if (region.origin == Region::Origin::Allocation) {
        finding.buffer = region.name;
        finding.index = elementAt(access.offset, region.elementBytes);
    }
    return finding;
}

} // namespace wg::cpu
