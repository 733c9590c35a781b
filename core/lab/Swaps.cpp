#include "core/lab/Swaps.h"

#include <algorithm>
#include <numeric>

namespace wg::lab {

Swaps::Swaps(const Plan &plan) : origins(plan.buffers.size()), m_steps(plan)
{
    std::iota(origins.begin(), origins.end(), 0);
}

bool Swaps::goToNextLaunch()
{
    while (const std::optional<Step> step = m_steps.next()) {
        const auto *swap = std::get_if<Swap>(&*step);
        if (!swap)
            return true;
        std::swap(origins[swap->first], origins[swap->second]);
    }
    return false;
}

std::map<std::string, std::string> finalNamesAfter(const Plan &plan, uint64_t launches)
{
    Swaps swaps(plan);
    std::vector<size_t> then = swaps.origins;
    for (uint64_t done = 0; swaps.goToNextLaunch();)
        if (++done == launches)
            then = swaps.origins;
    std::map<std::string, std::string> names;
    for (size_t index = 0; index < then.size(); ++index)
        names[plan.buffers[std::ranges::find(then, swaps.origins[index]) - then.begin()].name] =
            plan.buffers[index].name;
    return names;
}

} // namespace wg::lab
