#include "core/replay/engine/profile/Cost.h"

#include <algorithm>

namespace wg::replay {
namespace {

using Addresses = std::array<int64_t, cpu::warpLanes>;

/// The different values of `address / unit` among these lanes, rising.
std::span<const int64_t> distinctUnits(const Request &request, uint32_t lanes, uint32_t unit, Addresses &room)
{
    auto *end = room.begin();
    for (const int shift = std::countr_zero(unit); lanes != 0; lanes &= lanes - 1)
        *end++ = request.addresses[std::countr_zero(lanes)] >> shift;
    if (!std::is_sorted(room.begin(), end))
        std::sort(room.begin(), end);
    return {room.begin(), std::unique(room.begin(), end)};
}

/// Whether each lane asks for the same as the lane whose number differs from its own in this bit.
bool comesInPairs(const Request &request, unsigned bit)
{
    for (unsigned lane = 0; lane < cpu::warpLanes; ++lane)
        if (request.lanes >> lane & request.lanes >> (lane ^ bit) & 1 &&
            request.addresses[lane] != request.addresses[lane ^ bit])
            return false;
    return true;
}

} // namespace

Cost sectorsOf(const Request &request, std::vector<int64_t> &sectors)
{
    Addresses room;
    const std::span<const int64_t> places = distinctUnits(request, request.lanes, request.bytes, room);
    const size_t before = sectors.size();
    for (const int64_t place : places)
        if (const int64_t sector = place * request.bytes >> std::countr_zero(sectorBytes);
            sectors.size() == before || sectors.back() != sector)
            sectors.push_back(sector);
    return {uint32_t(sectors.size() - before), uint32_t(places.size() * request.bytes + sectorBytes - 1) / sectorBytes};
}

// A wavefront carries 128 bytes, so accesses of 8 bytes are served a half warp at a time, and those of 16 a quarter.
// Loads whose lanes come in pairs are served twice as many lanes at a time.
Cost wavefrontsOf(const Request &request, bool isWrite)
{
    const uint32_t unit = std::max(request.bytes, bankBytes);
    const uint32_t columns = bankCount * bankBytes / unit;
    const bool isPaired = !isWrite && unit > bankBytes && (comesInPairs(request, 1) || comesInPairs(request, 2));
    const uint32_t groupLanes = columns * (isPaired ? 2 : 1);
    Cost cost;
    for (unsigned first = 0; first < cpu::warpLanes; first += groupLanes) {
        const uint32_t lanes = request.lanes & uint32_t(((uint64_t{1} << groupLanes) - 1) << first);
        Addresses room;
        std::array<uint8_t, bankCount> depths{};
        for (const int64_t place : distinctUnits(request, lanes, unit, room))
            ++depths[place & (columns - 1)];
        cost.actual += std::ranges::max(depths);
        cost.ideal += lanes != 0;
    }
    return cost;
}

} // namespace wg::replay
