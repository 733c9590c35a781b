#include "core/check/Sampling.h"
#include "tests/check/Bench.h"
#include "tests/support/Ptx.h"

#include <algorithm>
#include <numeric>

namespace wg::test {
namespace {

const char *const runSource = R"(#define AT (blockIdx.x * blockDim.x + threadIdx.x)
extern "C" {
__global__ void number(int *out, int n) { if (AT < n) out[AT] = n - 1 - AT; }
__global__ void gather(int *out, const int *in, int n) { out[AT] = in[AT]; assert(in[in[AT]] == AT); }
__global__ void overrun(int *out, int n) { out[AT] = n; }
__global__ void copy(int *out, const int *in) { out[AT] = in[AT]; }
__global__ void collide(int *out, int n) { out[(blockIdx.y * 977u + AT) % n] += 1; }
__global__ void spin(int *out) { for (int k = 1; k != 0; k |= 1) *out = k; }
__global__ void chain(volatile int *ready, int *sums)
{
    if (threadIdx.x != 0) return;
    while (blockIdx.x > 0 && !ready[blockIdx.x - 1]) {}
    sums[blockIdx.x] = blockIdx.x > 0 ? sums[blockIdx.x - 1] + 1 : 0;
    __threadfence();
    ready[blockIdx.x] = 1;
}
__global__ void flag(int *any, int *copies, const int *in) { *any = 1; copies[threadIdx.x] = in[threadIdx.x]; }
__global__ void oneStray(int *data, int stray) { data[AT == stray ? 3 : AT] += 1; }
__global__ void trapOne(int stray)
{
    if (stray < 0) __trap();
    if (AT == stray) __trap();
}
__global__ void countOne(int *out, int stray)
{
    atomicAdd(out + (AT == stray ? 1000 : 0), 1);
}
})";

const std::string &runPtx()
{
    static const std::string ptx = debugPtx(runSource);
    return ptx;
}

constexpr uint64_t smallBudget = 1'000'000;

std::vector<FindingKind> kindsOf(const CheckBench &bench)
{
    std::vector<FindingKind> kinds;
    for (const Finding &finding : bench.checker.findings())
        kinds.push_back(finding.kind);
    return kinds;
}

TEST(Sampling, OrderHasEachBlockOnceWithTheCornersFirst)
{
    for (const Dim3 grid : {Dim3{1}, Dim3{2}, Dim3{33}, Dim3{4096}, Dim3{50, 41}, Dim3{1, 700}, Dim3{9, 8, 31}}) {
        check::BlockOrder order(grid, false);
        std::vector<uint64_t> blocks = order.take(8);
        EXPECT_EQ(blocks.front(), 0);
        EXPECT_EQ(std::ranges::count(blocks, grid.volume() - 1), 1);
        EXPECT_EQ(std::ranges::count(blocks, grid.x - 1), 1);
        while (order.left() != 0)
            std::ranges::copy(order.take(37), std::back_inserter(blocks));
        std::ranges::sort(blocks);
        std::vector<uint64_t> all(grid.volume());
        std::iota(all.begin(), all.end(), 0);
        EXPECT_EQ(blocks, all);
    }
}

TEST(Sampling, FindsTheOverrunOfTheLastBlock)
{
    CheckBench bench(runPtx(), {.budget = smallBudget});
    bench.launch("overrun", {4000}, {256}, bench.ints("out", 4000 * 256 - 10), 1);
    ASSERT_EQ(kindsOf(bench), std::vector{FindingKind::OutOfBounds});
    EXPECT_EQ(bench.checker.findings()[0].count, 10);
    EXPECT_LT(bench.checker.checkedFraction(), 0.5);
}

TEST(Sampling, LaterLaunchesGetTheValuesOfUnsampledBlocks)
{
    constexpr int n = 4000 * 256;
    CheckBench bench(runPtx(), {.budget = smallBudget});
    const device::Address numbers = bench.ints("numbers", n);
    bench.launch("number", {4000}, {256}, numbers, n);
    const double first = bench.checker.checkedFraction();
    EXPECT_LT(first, 0.5);
    bench.launch("gather", {4000}, {256}, bench.ints("out", n), numbers, n);
    EXPECT_EQ(bench.said(), "");
    EXPECT_GT(bench.checker.checkedFraction(), first / 2);
}

TEST(Sampling, AFaultInAnUnsampledBlockHasTheUsersLine)
{
    constexpr int stray = 1500 * 256 + 7;
    for (const bool traps : {true, false}) {
        CheckBench bench(runPtx(), {.budget = smallBudget});
        const device::Address out = bench.ints("out", std::vector<int>(32));
        if (traps)
            bench.launch("trapOne", {20'000}, {256}, stray);
        else
            bench.launch("countOne", {2000}, {256}, out, stray);
        ASSERT_EQ(bench.said(), "");
        bench.launch("number", {1}, {32}, out, 32);
        ASSERT_EQ(kindsOf(bench), std::vector{traps ? FindingKind::DeviceFault : FindingKind::OutOfBounds});
        EXPECT_EQ(bench.checker.findings()[0].file, "");
        EXPECT_EQ(bench.checker.findings()[0].line, traps ? 22 : 26);
    }
}

TEST(Sampling, ANewKernelIsCheckedAfterManyRepeats)
{
    CheckBench bench(runPtx(), {.budget = smallBudget});
    const device::Address out = bench.ints("out", 1000);
    for (int round = 0; round < 60; ++round)
        bench.launch("number", {4}, {256}, out, 1000);
    bench.launch("overrun", {4}, {256}, out, 1);
    ASSERT_EQ(kindsOf(bench), std::vector{FindingKind::OutOfBounds});
    EXPECT_EQ(bench.checker.findings()[0].launch, 60);
    EXPECT_LT(bench.checker.checkedFraction(), 0.5);
}

TEST(Sampling, AHugeGridGivesItsFindingsAndTheSameOnesEachTime)
{
    const auto run = [] {
        CheckBench bench(runPtx(), {.budget = 50 * smallBudget});
        bench.launch("collide", {65535, 65535}, {512}, bench.ints("out", 100'000), 100'000);
        EXPECT_EQ(kindsOf(bench), (std::vector{FindingKind::Race, FindingKind::UninitializedRead})) << bench.said();
        // What follows would need every block's values.
        bench.launch("copy", {1}, {32}, bench.ints("a", 32), bench.ints("b", 32));
        return std::pair(bench.checker.findings(), bench.checker.checkedFraction());
    };
    const auto first = run();
    EXPECT_EQ(first.first.size(), 2);
    EXPECT_LT(first.second, 1e-5);
    EXPECT_EQ(run(), first);
}

TEST(Sampling, BlocksThatWaitForEachOtherAreTakenInOrder)
{
    CheckBench bench(runPtx(), {.budget = 10 * smallBudget});
    bench.launch("chain", {20'000}, {32}, bench.ints("ready", std::vector<int>(20'000)), bench.ints("sums", 20'000));
    EXPECT_EQ(bench.said(), "");
    EXPECT_GT(bench.checker.checkedFraction(), 0);
    EXPECT_LT(bench.checker.checkedFraction(), 1);
}

TEST(Sampling, ABlockThatOutlastsTheBudgetIsNoFinding)
{
    CheckBench bench(runPtx(), {.budget = 10 * smallBudget});
    bench.launch("spin", {1}, {1}, bench.ints("out", 1));
    EXPECT_EQ(bench.said(), "");
    EXPECT_EQ(bench.checker.checkedFraction(), 0);
    ASSERT_TRUE(bench.checker.unfinished());
    EXPECT_EQ(bench.checker.unfinished()->line, 8);
}

TEST(AllBlocks, OneStrayThreadInAMillionIsFound)
{
    CheckBench bench(runPtx(), {.checksAllBlocks = true, .budget = smallBudget});
    bench.launch("oneStray", {8192}, {256}, bench.ints("data", std::vector<int>(8192 * 256)), 1'234'567);
    ASSERT_EQ(kindsOf(bench), std::vector{FindingKind::Race});
    EXPECT_EQ(bench.checker.findings()[0].cells, std::vector<int64_t>{3});
    EXPECT_EQ(bench.checker.checkedFraction(), 1);
}

TEST(AllBlocks, ParallelBlocksMayStoreTheSameValues)
{
    CheckBench bench(runPtx(), {.checksAllBlocks = true});
    std::vector<int> values(64);
    std::iota(values.begin(), values.end(), 1);
    bench.launch("flag", {30'000}, {64}, bench.ints("any", 1), bench.ints("copies", 64), bench.ints("in", values));
    EXPECT_EQ(bench.said(), "");
}

TEST(Launches, WhatOneLeavesUnsetTheNextMustNotUse)
{
    CheckBench bench(runPtx());
    const device::Address numbers = bench.ints("before", 64);
    bench.launch("number", {1}, {64}, numbers, 60);
    bench.checker.describe(numbers, "grid", 4, {8, 8});
    for (int round = 0; round < 3; ++round)
        bench.launch("copy", {1}, {64}, bench.ints("out", 64), numbers);
    ASSERT_EQ(kindsOf(bench), std::vector{FindingKind::UninitializedRead});
    const Finding finding = bench.checker.findings()[0];
    EXPECT_EQ(finding.launch, 1);
    EXPECT_EQ(finding.count, 12);
    EXPECT_EQ(finding.cells, (std::vector<int64_t>{60, 61, 62, 63}));
    EXPECT_NE(finding.message.find("`grid[7][4]`"), std::string::npos) << finding.message;
}

TEST(Launches, CopiesCarryWhatIsSet)
{
    CheckBench bench(runPtx());
    const device::Address from = bench.ints("from", 32);
    const device::Address to = bench.ints("to", std::vector<int>(32));
    bench.checker.fill(from, std::byte{1}, 41);
    bench.checker.copy(to + 8, from, 48);
    bench.launch("copy", {1}, {32}, bench.ints("out", 32), to);
    ASSERT_EQ(kindsOf(bench), std::vector{FindingKind::UninitializedRead});
    EXPECT_EQ(bench.checker.findings()[0].cells, (std::vector<int64_t>{12, 13}));
}

TEST(Launches, AFreedBufferKeepsItsName)
{
    CheckBench bench(runPtx());
    const device::Address weights = bench.ints("weights", std::vector<int>(32));
    bench.checker.release(weights);
    bench.launch("copy", {1}, {32}, bench.ints("out", 32), weights);
    EXPECT_NE(bench.said().find("reads `weights`, which has been freed"), std::string::npos) << bench.said();
}

TEST(Launches, TheOptimisedBuildCanBeChecked)
{
    CheckBench bench(optimizedPtx(runSource));
    bench.launch("overrun", {2}, {32}, bench.ints("out", 60), 1);
    ASSERT_EQ(kindsOf(bench), std::vector{FindingKind::OutOfBounds});
    EXPECT_EQ(bench.checker.findings()[0].line, 5);
}

TEST(Launches, ATimeoutInALibraryHasTheUsersLine)
{
    CheckBench bench(debugPtx(R"(#include <cuda/atomic>
extern "C" __global__ void await(int *flag)
{
    cuda::atomic_ref<int, cuda::thread_scope_device>(*flag).wait(0);
})"),
                     {.checksAllBlocks = true});
    bench.control.deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
    bench.launch("await", {1}, {1}, bench.ints("flag", std::vector<int>(1)));
    ASSERT_EQ(kindsOf(bench), std::vector{FindingKind::Timeout});
    const Finding timeout = bench.checker.findings()[0];
    EXPECT_EQ(timeout.file, "");
    // On a busy machine, the time can run out before the thread starts.
    EXPECT_EQ(timeout.line, timeout.thread ? 4 : 5);
}

TEST(Launches, AStopEndsTheChecks)
{
    CheckBench bench(runPtx(), {.checksAllBlocks = true});
    const std::stop_source stop;
    bench.control.stop = stop.get_token();
    stop.request_stop();
    EXPECT_TRUE(bench.launch("spin", {1}, {1}, bench.ints("out", 1)).cancelled);
    EXPECT_EQ(bench.said(), "");
}

} // namespace
} // namespace wg::test
