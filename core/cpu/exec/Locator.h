#pragma once

#include "core/cpu/exec/GangState.h"

namespace wg::cpu {

/// Some lanes of an access that are all within one region.
struct Reach {
    const Region *region = nullptr;
    int64_t base = 0; ///< A lane's offset in the region is base + offsets[lane].
    const int32_t *offsets = nullptr;
    const Pattern *pattern = nullptr; ///< That of `offsets`, if they are one's.
    const Lanes *lanes = nullptr;
    std::optional<Extent> extent; ///< That of `offsets`, if they are not a pattern's and it is known.
};

/// Finds the regions that a gang's addresses are in. No other address gets past it.
class Locator
{
public:
    struct Place {
        const Region *region;
        int64_t offset;
    };

    explicit Locator(GangState &gang) : m_gang(gang) {}

    /// `space` is that of the instruction.
    Place placeOf(uint64_t address, ptx::Space space) const;

    /// The quick way: true if every active lane may access `bytes` in one region.
    bool reachAll(const Op &op, uint32_t bytes, Reach &reach)
    {
        return reachAll(op, m_gang.registers[op.inputs[0]], bytes, reach);
    }
    /// The same, as if the op's address had this value.
    bool reachAll(const Op &op, const Value &value, uint32_t bytes, Reach &reach);
    /// Calls `visit` for each region's lanes. The other lanes are told to the observer, or are the launch's fault.
    void reachEach(const Op &op, uint32_t bytes, const std::function<void(const Reach &)> &visit);

    template <class Visit>
    void reach(const Op &op, uint32_t bytes, Visit &&visit)
    {
        if (Reach all; reachAll(op, bytes, all))
            visit(all);
        else
            reachEach(op, bytes, std::ref(visit));
    }

private:
    static std::optional<BadAccess::Reason> flawOf(const Op &op, const Place &place, uint32_t bytes);
    void reject(const BadAccess &access) const;
    Finding findingOf(const BadAccess &access) const;

    GangState &m_gang;
    alignas(64) std::array<int32_t, maxLanes> m_offsets{};
};

} // namespace wg::cpu
