#include "core/replay/engine/profile/Cost.h"

#include "core/base/Phrase.h"

#include <algorithm>
#include <map>

namespace wg::replay {
namespace {

/// The bytes from one active lane to the next, if most of them agree.
std::optional<int64_t> usualStride(const WarpAccess &access)
{
    std::map<int64_t, int> votes;
    std::optional<int64_t> previous;
    for (unsigned lane = 0; lane < cpu::warpLanes; ++lane)
        if (access.lanes >> lane & 1)
            if (const auto before = std::exchange(previous, access.addresses[lane]))
                ++votes[std::abs(access.addresses[lane] - *before)];
    const auto winner = std::ranges::max_element(votes, {}, [](const auto &entry) { return entry.second; });
    const bool isUsual = !votes.empty() && 4 * winner->second >= 3 * (std::popcount(access.lanes) - 1);
    return isUsual ? std::optional(winner->first) : std::nullopt;
}

std::string distanceText(int64_t stride, const buffer::Layout &layout)
{
    return stride % layout.type.bytes == 0 ? phrase("{} elements", stride / layout.type.bytes)
                                           : phrase("{} bytes", stride);
}

bool isRowStride(int64_t stride, const buffer::Layout &layout)
{
    return layout.shape.size() > 1 && uint64_t(stride) == layout.shape.back() * layout.type.bytes;
}

std::string globalRemedy(const WarpAccess &access, const buffer::Layout &layout)
{
    const std::optional<int64_t> stride = usualStride(access);
    if (!stride)
        return phrase(
            "The lanes are scattered. Order the data so that neighbouring threads use neighbouring elements, or "
            "stage it in shared memory.");
    if (*stride <= access.bytes)
        return phrase(
            "The lanes are side by side, but their run starts inside a sector. That costs little; to avoid it, "
            "start each warp and each row at a multiple of 32 bytes.");
    if (isRowStride(*stride, layout))
        return phrase(
            "The lanes go down a column. Let threadIdx.x choose the column rather than the row, or go through a "
            "tile in shared memory.");
    if (*stride == layout.type.bytes && layout.type.components.size() > 1)
        return phrase("Each lane takes only {} bytes of a {}. Keep each member in an array of its own, or move "
                      "the whole of an aligned element at once.",
                      access.bytes, layout.type.name);
    return phrase("Neighbouring lanes are {} apart. Let neighbouring threads take neighbouring elements, as a "
                  "grid-stride loop does.",
                  distanceText(*stride, layout));
}

std::string sharedRemedy(const WarpAccess &access, const buffer::Layout &layout)
{
    const std::optional<int64_t> stride = usualStride(access);
    if (!stride)
        return phrase(
            "Several lanes need different words of one bank. Spread them over the banks, by padding the rows or by "
            "another order of the data.");
    if (isRowStride(*stride, layout)) {
        buffer::Shape padded = layout.shape;
        padded.back() +=
            std::max(access.bytes, bankBytes) / std::min(layout.type.bytes, std::max(access.bytes, bankBytes));
        return phrase("The lanes go down a column, whose elements share banks. Pad the rows: `{}{}`.", access.array,
                      buffer::subscripts(padded));
    }
    return phrase("Neighbouring lanes are {} apart, so they meet in the same banks. Let neighbouring threads take "
                  "neighbouring elements, or pad so that the distance is an odd number of words.",
                  distanceText(*stride, layout));
}

} // namespace

std::string adviceOn(const WarpAccess &access, const buffer::Layout &layout)
{
    const std::string units = access.isShared
                                  ? (access.cost == 1 ? phrase("1 wavefront") : phrase("{} wavefronts", access.cost))
                                  : (access.cost == 1 ? phrase("1 sector") : phrase("{} sectors", access.cost));
    const std::string cost = access.isWrite ? phrase("A warp's write of `{}` takes {}", access.array, units)
                                            : phrase("A warp's read of `{}` takes {}", access.array, units);
    if (access.cost > access.idealCost)
        return phrase("{} where {} would do. {}", cost, access.idealCost,
                      (access.isShared ? sharedRemedy : globalRemedy)(access, layout));
    if (usualStride(access) == 0 && !access.isWrite)
        return phrase("{}: the lanes share an element, which is fetched once for all of them.", cost);
    return access.isShared ? phrase("{}, without a bank conflict.", cost)
                           : phrase("{}, which is as few as can be: it is coalesced.", cost);
}

} // namespace wg::replay
