#include "tests/fuzz/Targets.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace wg::fuzz {
namespace {

/// A target whose seeds are all refused would fuzz nothing but its parser's first line.
TEST(Seeds, MostOfEachTargetsAreAccepted)
{
    for (const Target &target : targets()) {
        const std::vector<std::string> seeds = target.seeds();
        const size_t accepted = std::ranges::count_if(seeds, [&](const auto &seed) { return target.accepts(seed); });
        EXPECT_GT(accepted, seeds.size() / 2) << target.name;
    }
}

} // namespace
} // namespace wg::fuzz
