#include "core/cpu/exec/PendingSums.h"

#include <atomic>
#include <cstring>

namespace wg::cpu {
namespace {

constexpr uint64_t maxSummedRegionBytes = 512 * 1024;
constexpr size_t maxTables = 8;

template <class T>
void addAll(const Region &region, const std::byte *sums)
{
    for (uint64_t at = 0; at + sizeof(T) <= region.bytes; at += sizeof(T)) {
        T sum = 0;
        std::memcpy(&sum, sums + at, sizeof sum);
        if (sum != 0)
            std::atomic_ref(*reinterpret_cast<T *>(region.data + at)).fetch_add(sum);
    }
}

} // namespace

void PendingSums::start(bool enabled)
{
    m_enabled = enabled;
    m_tables.clear();
}

std::byte *PendingSums::tableFor(const Region &region, unsigned elementBytes)
{
    for (Table &table : m_tables) {
        if (table.region != &region)
            continue;
        if (table.elementBytes != elementBytes)
            settle(table);
        return table.sums.empty() ? nullptr : reinterpret_cast<std::byte *>(table.sums.data());
    }
    if (!m_enabled || m_tables.size() == maxTables || region.bytes > maxSummedRegionBytes ||
        region.origin == Region::Origin::Heap)
        return nullptr;
    m_tables.push_back({&region, elementBytes, std::vector<uint64_t>(region.bytes / 8 + 1)});
    return reinterpret_cast<std::byte *>(m_tables.back().sums.data());
}

void PendingSums::settle(Table &table)
{
    if (!table.sums.empty())
        (table.elementBytes == 8 ? addAll<uint64_t>
                                 : addAll<uint32_t>)(*table.region, reinterpret_cast<std::byte *>(table.sums.data()));
    table.sums.clear();
}

void PendingSums::settleTableOf(const Region &region)
{
    for (Table &table : m_tables)
        if (table.region == &region)
            settle(table);
}

void PendingSums::settleAll()
{
    for (Table &table : m_tables)
        settle(table);
}

} // namespace wg::cpu
