#include "core/check/watch/UnsetMemory.h"

#include "core/check/shadow/Runs.h"
#include "core/ptx/Module.h"

#include <algorithm>

namespace wg::check {
namespace {

using cpu::Access;
using cpu::LaneMask;

constexpr int allSet = -1;
constexpr int loadsBetweenTests = 8;

/// Whether storing these bytes of an element puts an unset scalar there, and does not just copy padding.
bool spoilsValue(const Layout &layout, const Access &access, unsigned lane, uint32_t bytes, bool isComputed)
{
    const size_t period = layout.significant.size();
    if (access.bytes > period)
        return isComputed || ptx::isFloat(access.op.type);
    for (; bytes && !isComputed; bytes &= bytes - 1)
        if (layout.significant[(access.offsetOf(lane) + std::countr_zero(bytes)) % period])
            return true;
    return isComputed;
}

} // namespace

UnsetMemory::UnsetMemory(WatchedBlock &block, UnsetRegisters &registers)
    : m_block(block), m_registers(registers), m_stack(block.kernel.program->stackBytes * sizeof(LaneMask))
{}

void UnsetMemory::start()
{
    for (Array &array : m_block.sharedArrays)
        array.set.unmarkAll();
    m_loadsUntilTest.assign(m_block.sharedArrays.size(), 0);
    if (!m_sharedOrigins.empty())
        m_sharedOrigins = {};
}

void UnsetMemory::enter(const cpu::Op &op, const LaneMask &lanes)
{
    const auto unset = [&](uint64_t start, const LaneMask &which) {
        if (start > m_block.kernel.program->stackBytes)
            return;
        for (uint64_t byte = start; byte < start + op.offset; ++byte)
            stack()[byte] -= which;
        m_block.work += 4 * op.offset;
        const auto end = m_localOrigins.lower_bound((start + op.offset) / 4);
        for (auto word = m_localOrigins.lower_bound(start / 4); word != end; ++word)
            which.forEach([&](unsigned lane) { word->second[lane].site = Origin::unread; });
    };
    if (op.offset == 0)
        return;
    const cpu::BlockView &view = *m_block.view;
    for (LaneMask left = lanes; left.any();) {
        const uint64_t start = view.value(op.inputs[0], left.first());
        LaneMask same = left;
        if (!view.isUniform(op.inputs[0]))
            left.forEach([&](unsigned lane) {
                if (view.value(op.inputs[0], lane) != start)
                    same.reset(lane);
            });
        unset(start, same);
        left -= same;
    }
}

void UnsetMemory::access(const Access &access, Array &array)
{
    if (access.region.origin == cpu::Region::Origin::Reserved)
        return;
    const bool inShared = access.region.space == ptx::Space::Shared;
    int *const loadsUntilTest = inShared ? &m_loadsUntilTest[&array - m_block.sharedArrays.data()] : nullptr;
    if (inShared && access.op.kind != cpu::OpKind::Store && *loadsUntilTest != allSet && (*loadsUntilTest)-- == 0)
        *loadsUntilTest = array.set.isFilled() ? allSet : loadsBetweenTests;
    const bool isComplete = inShared ? *loadsUntilTest == allSet : array.set.isComplete();
    if (access.op.kind == cpu::OpKind::Store) {
        if (!isComplete)
            forEachRun(access,
                       [&](auto count, unsigned, uint64_t offset) { array.set.mark(offset, count * access.bytes); });
        if (!lanesStoringUnset(access).any())
            return;
        storeUnset(access, array);
        if (inShared)
            *loadsUntilTest = loadsBetweenTests;
    } else if (isComplete) {
        return;
    } else if (access.op.kind == cpu::OpKind::Load) {
        load(access, array.set);
    } else {
        update(access, array.set);
    }
}

void UnsetMemory::load(const Access &access, const SetBytes &set)
{
    forEachRun(access, [&](auto count, unsigned first, uint64_t offset) {
        if (count > 1 && set.seemsSet(offset, count * access.bytes))
            return;
        for (unsigned lane = first; lane < first + count; ++lane, offset += access.bytes)
            if (const uint32_t unset = set.unsetAt(offset, access.bytes))
                loadUnset(access, lane, unset);
    });
}

Origin UnsetMemory::originOf(const Access &access, unsigned lane, uint32_t bytes) const
{
    const cpu::Region &region = access.region;
    const uint64_t offset = access.offsetOf(lane) + std::countr_zero(bytes);
    const uint64_t word = (region.offset + offset) / 4;
    if (region.space == ptx::Space::Local) {
        if (const auto found = m_localOrigins.find(word);
            found != m_localOrigins.end() && found->second[lane].site != Origin::unread)
            return found->second[lane];
    } else if (region.space == ptx::Space::Shared) {
        if (const auto found = m_sharedOrigins.find(word); found != m_sharedOrigins.end())
            return found->second;
    }
    return {WatchedBlock::keyOf(region), int64_t(offset), m_block.callers.siteOf(access.op, lane), Cause::UnsetMemory};
}

void UnsetMemory::loadUnset(const Access &access, unsigned lane, uint32_t bytes)
{
    constexpr uint64_t workOfUnsetLoad = 20;
    m_block.work += workOfUnsetLoad;
    const unsigned size = ptx::byteSize(access.op.type);
    for (size_t element = 0; element < access.op.outputs.size(); ++element) {
        const uint32_t own = bytes & ((1U << size) - 1) << element * size;
        uint64_t bits = 0;
        cpu::forEachBit(own >> element * size, [&](unsigned byte) { bits |= uint64_t{0xFF} << 8 * byte; });
        if (bits)
            m_registers.assign(access.op.outputs[element], lane, {bits, originOf(access, lane, own)});
    }
}

LaneMask UnsetMemory::lanesStoringUnset(const Access &access) const
{
    LaneMask lanes;
    for (const cpu::Slot slot : access.op.inputs.subspan(1))
        if (const LaneMask *unset = m_registers.lanesOf(slot))
            lanes |= *unset & access.lanes;
    return lanes;
}

/// A byte counts as set once one of its bits is, which is all that a bit field needs.
UnsetMemory::Stored UnsetMemory::storedBy(const cpu::Op &op, unsigned lane) const
{
    Stored stored;
    const unsigned size = ptx::byteSize(op.type);
    for (size_t element = op.inputs.size() - 1; element-- > 0;) {
        const Unset *unset = m_registers.find(op.inputs[element + 1], lane);
        for (unsigned byte = 0; unset && byte < size; ++byte) {
            if (uint8_t(unset->bits >> 8 * byte) == UINT8_MAX) {
                stored.bytes |= 1U << (element * size + byte);
                stored.origin = unset->origin;
            }
        }
    }
    if (stored.bytes && stored.origin.site == Origin::unread)
        stored.origin.site = m_block.callers.siteOf(op, lane);
    return stored;
}

void UnsetMemory::remember(const Access &access, unsigned lane, const Stored &stored)
{
    constexpr uint64_t workOfUnsetStore = 20;
    m_block.work += workOfUnsetStore;
    const uint64_t start = access.region.offset + access.offsetOf(lane);
    for (uint32_t at = 0; at < access.bytes; at += 4) {
        if (!(stored.bytes >> at & 0xF))
            continue;
        if (access.region.space == ptx::Space::Shared)
            m_sharedOrigins[(start + at) / 4] = stored.origin;
        else
            m_localOrigins.try_emplace((start + at) / 4, m_block.lanes).first->second[lane] = stored.origin;
    }
}

void UnsetMemory::storeUnset(const Access &access, Array &array)
{
    lanesStoringUnset(access).forEach([&](unsigned lane) {
        const Stored stored = storedBy(access.op, lane);
        if (!stored.bytes)
            return;
        if (access.region.space == ptx::Space::Shared) {
            remember(access, lane, stored);
        } else if (spoilsValue(array.layout, access, lane, stored.bytes, stored.origin.isComputed)) {
            m_registers.report(stored.origin, access.op, lane, Use::Store);
            return;
        }
        for (uint32_t left = stored.bytes; left && !array.set.isComplete(); left &= left - 1)
            array.set.unmark(access.offsetOf(lane) + std::countr_zero(left));
    });
}

// Only an exchange can be the first to write a cell. Sub-word atomics are made of word-sized ones, so a word counts
// as unset only if all of it is.
void UnsetMemory::update(const Access &access, SetBytes &set)
{
    const bool exchanges = access.op.instruction->has("exch");
    access.lanes.forEach([&](unsigned lane) {
        const uint32_t unset = set.unsetAt(access.offsetOf(lane), access.bytes);
        if (!unset)
            return;
        if (exchanges)
            loadUnset(access, lane, unset);
        else if (std::popcount(unset) == int(access.bytes))
            m_registers.report(originOf(access, lane, unset), access.op, lane, Use::Update);
        set.mark(access.offsetOf(lane), access.bytes);
    });
}

void UnsetMemory::accessLocal(const Access &access)
{
    const cpu::Op &op = access.op;
    const auto bytesOf = [&](unsigned lane) {
        return std::span(stack() + access.region.offset + access.offsetOf(lane), access.bytes);
    };
    const bool isUniform = m_block.view->isUniform(op.inputs[0]);
    if (op.kind == cpu::OpKind::Load) {
        LaneMask suspects = access.lanes;
        if (isUniform) {
            for (const LaneMask &set : bytesOf(access.lanes.first()))
                suspects &= set;
            suspects = access.lanes - suspects;
        }
        suspects.forEach([&](unsigned lane) {
            uint32_t unset = 0;
            for (uint32_t byte = 0; byte < access.bytes; ++byte)
                unset |= uint32_t{!bytesOf(lane)[byte].test(lane)} << byte;
            if (unset)
                loadUnset(access, lane, unset);
        });
        return;
    }
    if (isUniform) {
        for (LaneMask &set : bytesOf(access.lanes.first()))
            set |= access.lanes;
    } else {
        access.lanes.forEach([&](unsigned lane) {
            for (LaneMask &set : bytesOf(lane))
                set.set(lane);
        });
    }
    lanesStoringUnset(access).forEach([&](unsigned lane) {
        const Stored stored = storedBy(op, lane);
        if (stored.bytes && m_block.kernel.factsOf(op).isPrinted) {
            m_registers.report(stored.origin, op, lane, Use::Print);
            return;
        }
        remember(access, lane, stored);
        cpu::forEachBit(stored.bytes, [&](unsigned byte) { bytesOf(lane)[byte].reset(lane); });
    });
}

void UnsetMemory::excuse(const cpu::BadAccess &access)
{
    const cpu::Region &region = *access.region;
    if (region.space == ptx::Space::Local) {
        for (uint32_t byte = 0; byte < access.bytes; ++byte)
            stack()[region.offset + access.offset + byte].set(access.lane);
    } else if (Array *array = m_block.arrayOf(region); array && !array->set.isComplete()) {
        array->set.mark(access.offset, access.bytes);
    }
}

} // namespace wg::check
