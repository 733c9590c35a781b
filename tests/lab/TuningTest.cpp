#include "core/lab/Tuning.h"

#include <gtest/gtest.h>

namespace wg::lab {
namespace {

bool ranksSweepOfP(const std::string &lines)
{
    const std::string source = "//@ buffer float a[4096] = iota\n//@ sweep p = 64, 128, 512\n" + lines;
    const Plan plan = resolve(parse(source));
    EXPECT_TRUE(plan.diagnostics.empty()) << lines;
    return keepsProblem(source, plan.sweeps.at(0));
}

TEST(Tuning, WaysToSolveOneProblemAreRanked)
{
    EXPECT_TRUE(ranksSweepOfP("//@ const p = 64\n//@ launch k<<<4096 / p, p>>>(a, p)\n"));
    EXPECT_TRUE(ranksSweepOfP("//@ const p = 64\n//@ launch k<<<1, p>>>(a, 4096)\n"));
    EXPECT_TRUE(ranksSweepOfP("//@ const p = 64\n//@ launch k<<<p, 32>>>(a)\n//@ expect a[i] = exp(a[i])\n"));
    EXPECT_TRUE(ranksSweepOfP("#define p 64\n//@ launch k<<<8, 32>>>(a)\n//@ expect a[i] = 2 * a[i]\n"));
    EXPECT_TRUE(ranksSweepOfP("#define p 64\n//@ launch k<<<4096 / p, p>>>(a)\n//@ host f(a)\n"));
}

TEST(Tuning, AmountsOfWorkAreNot)
{
    EXPECT_FALSE(ranksSweepOfP("//@ const p = 64\n//@ launch k<<<p / 32, 32>>>(a, p)\n"));
    EXPECT_FALSE(ranksSweepOfP("//@ const p = 64\n//@ launch k<<<1, p>>>(a, p)\n"));
    EXPECT_FALSE(ranksSweepOfP(
        "//@ const p = 64\n//@ const n = 2 * p\n//@ launch k<<<8, 32>>>(a, n)\n//@ expect a[i] = i < n\n"));
    EXPECT_FALSE(
        ranksSweepOfP("//@ const p = 64\n//@ repeat p\n//@ launch k<<<8, 32>>>(a)\n//@ end\n//@ expect a[i] = 0\n"));
    EXPECT_FALSE(ranksSweepOfP("#define p 64\n//@ launch k<<<8, 32>>>(a)\n//@ host f(a)\n"));
}

} // namespace
} // namespace wg::lab
