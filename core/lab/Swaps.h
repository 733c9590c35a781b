#pragma once

#include "core/lab/Steps.h"

#include <map>

namespace wg::lab {

/// Follows the swaps: which buffer's first contents each buffer has. The plan is as for Steps, and it throws like that.
class Swaps
{
public:
    explicit Swaps(const Plan &plan);

    /// False if there is none.
    bool goToNextLaunch();

    std::vector<size_t> origins;

private:
    Steps m_steps;
};

/// By buffer: the one that ends up with what it holds just after so many launches.
std::map<std::string, std::string> finalNamesAfter(const Plan &plan, uint64_t launches);

} // namespace wg::lab
