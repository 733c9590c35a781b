#include "core/check/report/Evidence.h"

#include <algorithm>

namespace wg::check {

void Evidence::addOffset(int64_t offset)
{
    lowest = std::min(lowest, offset);
    highest = std::max(highest, offset);
    if (offsets.size() < maxOffsets && (offsets.empty() || offsets.back() != offset))
        offsets.push_back(offset);
}

void Evidence::merge(const Evidence &other)
{
    if (count == 0 || other.rank < rank) {
        example = other.example;
        rank = other.rank;
    }
    count += other.count;
    threads += other.threads;
    traits |= other.traits;
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
    if (offsets.size() == maxOffsets && other.lowest > offsets.back())
        return;
    offsets.insert(offsets.end(), other.offsets.begin(), other.offsets.end());
    std::sort(offsets.begin(), offsets.end());
    offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
    offsets.resize(std::min(offsets.size(), maxOffsets));
}

} // namespace wg::check
