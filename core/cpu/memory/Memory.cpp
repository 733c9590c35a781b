#include "core/cpu/memory/Memory.h"

#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"

namespace wg::cpu {
namespace {

constexpr size_t quarantinedSegments = 16384;

/// What a block takes of the heap, with its bookkeeping.
uint64_t heapFootprint(uint64_t bytes)
{
    return roundUp(bytes, 16) + 16;
}

} // namespace

uint32_t Memory::SegmentPool::take()
{
    if (freed.size() < quarantinedSegments && next < end)
        return next++;
    if (freed.empty())
        throw Error(phrase("The CPU device has too many allocations."));
    const uint32_t segment = freed.front();
    freed.pop_front();
    return segment;
}

Memory::Memory(uint64_t capacity) : m_capacity(capacity), m_directory(address::segmentCount / pageEntries) {}

Memory::~Memory() = default;

Memory::Entry &Memory::entry(uint32_t segment)
{
    std::atomic<Page *> &page = m_directory[segment / pageEntries];
    if (!page.load(std::memory_order_relaxed))
        page.store(m_pages.emplace_back(std::make_unique<Page>()).get(), std::memory_order_release);
    return (*page.load(std::memory_order_relaxed))[segment % pageEntries];
}

Memory::SegmentPool &Memory::poolFor(const Region &region)
{
    return region.space == ptx::Space::Const ? m_constantSegments : m_globalSegments;
}

const Region &Memory::place(Region region)
{
    ZeroedBytes storage;
    if (!region.data) {
        storage = ZeroedBytes(region.bytes);
        region.data = storage.data();
    }
    const uint32_t segment = poolFor(region).take();
    region.address = address::regionIn(segment);
    Entry &placed = entry(segment);
    placed = {std::move(region), std::move(storage)};
    return placed.region;
}

void Memory::retire(Entry &entry)
{
    entry.region.freed = true;
    entry.region.data = nullptr;
    entry.storage = {};
    poolFor(entry.region).freed.push_back(address::segmentOf(entry.region.address));
}

const Region &Memory::add(Region region)
{
    const uint64_t ownBytes = region.data ? 0 : region.bytes;
    if (ownBytes > freeBytes())
        throw Error(phrase("{} needs {} bytes, and the CPU device has {} bytes free.",
                           region.name.empty() ? phrase("The allocation") : region.name, ownBytes, freeBytes()));
    const Region &placed = place(std::move(region));
    m_usedBytes += ownBytes;
    return placed;
}

void Memory::addAtHostAddress(uint64_t address, Region region)
{
    region.address = address;
    m_atHostAddress.erase(m_atHostAddress.lower_bound(address), m_atHostAddress.lower_bound(address + region.bytes));
    m_atHostAddress[address] = std::move(region);
}

void Memory::remove(uint64_t address)
{
    const Region *region = find(address);
    if (!region || region->freed || region->address != address)
        throw Error(phrase("The pointer to free is not the start of an allocation."));
    if (address::segmentOf(address) < address::firstDeviceSegment) {
        m_atHostAddress[address].freed = true;
        return;
    }
    Entry &removed = entry(address::segmentOf(address));
    m_usedBytes -= removed.storage ? region->bytes : 0;
    retire(removed);
}

const Region *Memory::heapAllocate(uint64_t bytes)
{
    const std::lock_guard lock(m_heapMutex);
    if (bytes > m_heapBytes || m_heapUsedBytes + heapFootprint(bytes) > m_heapBytes)
        return nullptr;
    m_heapUsedBytes += heapFootprint(bytes);
    return &place({.origin = Region::Origin::Heap, .bytes = bytes});
}

bool Memory::heapFree(uint64_t address)
{
    const std::lock_guard lock(m_heapMutex);
    const Region *region = find(address);
    if (!region || region->origin != Region::Origin::Heap || region->freed || region->address != address)
        return false;
    m_heapUsedBytes -= heapFootprint(region->bytes);
    retire(entry(address::segmentOf(address)));
    return true;
}

const Region *Memory::findAtHostAddress(uint64_t address) const
{
    // These regions have no segment to themselves, so only a near miss can be laid at their door.
    constexpr uint64_t nearBytes = 4096;
    const auto next = m_atHostAddress.upper_bound(address);
    if (next != m_atHostAddress.begin()) {
        const Region &previous = std::prev(next)->second;
        if (address - previous.address < previous.bytes + nearBytes)
            return &previous;
    }
    return next != m_atHostAddress.end() && next->first - address <= nearBytes ? &next->second : nullptr;
}

std::span<std::byte> Memory::bytesAt(uint64_t address, uint64_t bytes) const
{
    if (bytes == 0)
        return {};
    const Region *region = find(address);
    if (!region || region->freed)
        throw Error(phrase("The pointer is not into an allocation of the device."));
    const uint64_t offset = address - region->address;
    if (offset > region->bytes || bytes > region->bytes - offset)
        throw Error(phrase("{} bytes at offset {} do not fit in {}, which has {} bytes.", bytes, int64_t(offset),
                           region->name, region->bytes));
    return {region->data + offset, bytes};
}

} // namespace wg::cpu
