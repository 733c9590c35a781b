#pragma once

#include "core/cpu/memory/Address.h"
#include "core/cpu/memory/Region.h"
#include "core/cpu/memory/ZeroedBytes.h"

#include <array>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <span>
#include <vector>

namespace wg::cpu {

/// The regions in global and constant space. Kernels may look them up, and use the heap, from many threads.
class Memory
{
public:
    /// What `malloc` in a kernel can hand out, as on a GPU by default.
    static constexpr uint64_t defaultHeapBytes = 8 << 20;

    explicit Memory(uint64_t capacity);
    ~Memory();

    uint64_t freeBytes() const { return m_capacity - m_usedBytes; }
    void setHeapBytes(uint64_t bytes) { m_heapBytes = bytes; }

    /// Gives `region` an address, and zeroed memory unless it has `data`. Throws Error if it cannot fit.
    const Region &add(Region region);
    /// Makes host memory a region at an address below the device's own.
    void addAtHostAddress(uint64_t address, Region region);
    void remove(uint64_t address);

    /// Null if the heap is full.
    const Region *heapAllocate(uint64_t bytes);
    /// False unless `address` is the start of a live block of the heap.
    bool heapFree(uint64_t address);

    /// The region that an address is in or near, which may have been freed.
    const Region *find(uint64_t address) const
    {
        const uint32_t segment = address::segmentOf(address);
        if (segment < address::firstDeviceSegment)
            return findAtHostAddress(address);
        const Page *page = m_directory[segment / pageEntries].load(std::memory_order_acquire);
        const Region *region = page ? &(*page)[segment % pageEntries].region : nullptr;
        return region && region->address ? region : nullptr;
    }

    /// The host's view of device bytes. Throws Error unless they are all inside one live region.
    std::span<std::byte> bytesAt(uint64_t address, uint64_t bytes) const;

private:
    struct Entry {
        Region region;
        ZeroedBytes storage;
    };

    /// Hands out segments. Freed ones are reused late, so that a stale pointer is still known as one.
    struct SegmentPool {
        uint32_t next;
        uint32_t end;
        std::deque<uint32_t> freed;

        uint32_t take();
    };

    static constexpr uint32_t pageEntries = 1024;
    using Page = std::array<Entry, pageEntries>;

    Entry &entry(uint32_t segment);
    SegmentPool &poolFor(const Region &region);
    const Region &place(Region region);
    void retire(Entry &entry);
    const Region *findAtHostAddress(uint64_t address) const;

    uint64_t m_capacity;
    uint64_t m_usedBytes = 0;
    uint64_t m_heapBytes = defaultHeapBytes;
    uint64_t m_heapUsedBytes = 0;
    std::mutex m_heapMutex;
    std::vector<std::atomic<Page *>> m_directory;
    std::vector<std::unique_ptr<Page>> m_pages;
    SegmentPool m_constantSegments{address::firstConstantSegment, address::firstGlobalSegment};
    SegmentPool m_globalSegments{address::firstGlobalSegment, address::segmentCount};
    std::map<uint64_t, Region> m_atHostAddress;
};

} // namespace wg::cpu
