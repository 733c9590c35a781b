#include "tests/cpu/Rig.h"

#include <numeric>

namespace wg::test {

TEST_P(CpuRig, BarriersHoldForEveryBlockSize)
{
    for (const uint32_t threads : {1U, 32U, 100U, 1024U}) {
        onEachSimdTarget([&] {
            load("(int *sums) { extern __shared__ int s[]; int t = threadIdx.x; s[t] = blockIdx.x + t;"
                 "for (int gap = 1; gap < blockDim.x; gap *= 2) { __syncthreads(); int add = t >= gap ? s[t - gap] : 0;"
                 "__syncthreads(); s[t] += add; } if (t == blockDim.x - 1) sums[blockIdx.x] = s[t]; }");
            std::vector<uint32_t> sums(19);
            for (uint32_t block = 0; block < sums.size(); ++block)
                sums[block] = block * threads + threads * (threads - 1) / 2;
            m_dynamicSharedBytes = threads * 4;
            expectRepeatedly(sums, {19}, {threads});
        });
    }
}

TEST_P(CpuRig, SeveralConditionsCanBeAliveAtOnce)
{
    std::vector<int> in(1000);
    std::vector<int> expected;
    for (int i = 0; i < 1000; ++i) {
        const int v = in[i] = i * 7919 % 101;
        const bool low = v < 30;
        const bool odd = v & 1;
        expected.push_back(((low ? v : 5) * (odd ? 3 : v) + (low ? 1 : i)) * (v * v > 900 ? 2 : i) * (v != 7));
    }
    for (const std::string type : {"int", "float", "double"}) {
        onEachSimdTarget([&] {
            load("(int *out, const int *in) { int i = blockIdx.x * 250 + threadIdx.x; " + type +
                 " v = in[i];"
                 "bool low = v < 30, odd = in[i] & 1; int r = (low ? v : 5) * (odd ? 3 : v) + (low ? 1 : i);"
                 "r *= v * v > 900 ? 2 : i; if (v != 7) out[i] = r; }");
            expectRepeatedly(expected, {4}, {250}, in);
        });
    }
}

TEST_P(CpuRig, ThreadsThatReturnedCountAsArrived)
{
    load("(int *out) { if (threadIdx.x % 3) return; out[threadIdx.x] = __syncthreads_count(threadIdx.x < 30); }");
    std::vector<int> out(90);
    run({1}, {90}, out);
    EXPECT_EQ(std::accumulate(out.begin(), out.end(), 0), 30 * 10);
}

TEST_P(CpuRig, NamedBarriersPairAProducerWithAConsumer)
{
    load(R"((int *out) { __shared__ int box[32]; int lane = threadIdx.x % 32, sum = 0;
        for (int round = 0; round < 5; ++round) {
            if (threadIdx.x >= 32) { box[lane] = round * lane; asm volatile("bar.arrive 1, 64;" ::: "memory"); asm volatile("bar.sync 2, 64;" ::: "memory"); }
            else { asm volatile("bar.sync 1, 64;" ::: "memory"); sum += box[31 - lane]; asm volatile("bar.arrive 2, 64;" ::: "memory"); }
        }
        if (threadIdx.x < 32) out[lane] = sum; })");
    std::vector<int> out(32);
    run({1}, {64}, out);
    for (int lane = 0; lane < 32; ++lane)
        EXPECT_EQ(out[lane], 10 * (31 - lane));
}

TEST_P(CpuRig, ShufflesMeetFromBothSidesOfABranch)
{
    load("(int *out) { int t = threadIdx.x, i = blockIdx.x * 48 + t;"
         "if (t & 1) out[i] = __shfl_xor_sync(~0u, i * 10, 1); else out[i] = -__shfl_xor_sync(~0u, i + 7, 1); }");
    std::vector<int> out(480);
    run({10}, {48}, out);
    for (int i = 0; i < 480; ++i)
        ASSERT_EQ(out[i], i & 1 ? i + 6 : -(i + 1) * 10) << i;
}

TEST_P(CpuRig, ASpinLockInsideAWarpEnds)
{
    load("(int *lock, volatile int *count) { while (atomicCAS(lock, 0, 1)) {} *count = *count + 1; __threadfence(); "
         "atomicExch(lock, 0); }");
    std::vector<int> lock(1);
    std::vector<int> count(1);
    run({6}, {70}, lock, count);
    EXPECT_EQ(count[0], 420);
}

TEST_P(CpuRig, BlocksCanWaitForEarlierAndForLaterOnes)
{
    load("(volatile int *chain, int step) { int from = blockIdx.x + step; __shared__ int got;"
         "if (threadIdx.x == 0) { got = 0; if (from >= 0 && from < gridDim.x) while (!(got = chain[from])) {} }"
         "__syncthreads(); if (threadIdx.x == 33) chain[blockIdx.x] = got + 1; }");
    for (const int step : {-1, 1}) {
        std::vector<int> chain(100);
        run({100}, {64}, chain, step);
        EXPECT_EQ(step < 0 ? chain.back() : chain.front(), 100);
    }
}

TEST_P(CpuRig, RecursionDivergesAndComesBack)
{
    load("(int *out) { out[threadIdx.x] = fib(threadIdx.x % 12); }",
         "__device__ __noinline__ int fib(int n) { int own[2] = {n, 0}; return n < 2 ? own[n & 2] : fib(n - 1) + "
         "fib(own[n < 0] - 2); }");
    std::vector<int> out(100);
    run({1}, {100}, out);
    for (size_t at = 0; at < out.size(); ++at)
        ASSERT_EQ(out[at], (std::array{0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89}[at % 12]));
}

TEST_P(CpuRig, EndlessRecursionRunsOutOfStack)
{
    load("(int *out) { *out = down(*out); }",
         "__device__ __noinline__ int down(int n) { return n == -7 ? 0 : down(n + 1) * down(n + 2) + 1; }\n");
    std::vector<int> out(1);
    const Finding fault = launch({1}, {32}, out).fault.value();
    EXPECT_NE(fault.message.find("recursion"), std::string::npos);
    EXPECT_EQ(fault.line, 1);
}

TEST_P(CpuRig, AnEndlessLoopEndsAtTheDeadlineOrOnStop)
{
    load("(volatile int *flag) {\n while (*flag == 0) {}\n}");
    std::vector<int> flag(1);
    m_control.patience = std::chrono::milliseconds(20);
    const Finding fault = launch({2}, {32}, flag).fault.value();
    EXPECT_EQ(fault.kind, FindingKind::Timeout);
    EXPECT_EQ(fault.line, 2);

    const std::stop_source stop;
    m_control = {.stop = stop.get_token(), .progress = [source = stop](uint64_t, uint64_t) { source.request_stop(); }};
    const device::LaunchResult stopped = launch({1}, {32}, flag);
    EXPECT_TRUE(stopped.cancelled);
    EXPECT_FALSE(stopped.fault);
}

TEST_P(CpuRig, AShuffleThatWaitsForThreadsAtABarrierIsADeadlock)
{
    load("(int *out) { int v = out[0]; if (threadIdx.x < 16) v = __shfl_sync(~0u, v, 1); __syncthreads(); out[0] = v; "
         "}");
    std::vector<int> out(1);
    EXPECT_EQ(launch({1}, {32}, out).fault.value().kind, FindingKind::Deadlock);
}

TEST_P(CpuRig, PrintsBlockByBlockAndStopsAFlood)
{
    load(R"((int rounds) { for (int r = 0; r < rounds; ++r) printf("%s%d.%d ", "b", blockIdx.x, threadIdx.x); })");
    EXPECT_EQ(launch({3}, {2}, 1).output, "b0.0 b0.1 b1.0 b1.1 b2.0 b2.1 ");
    const std::string flood = launch({8}, {256}, 2000).output;
    EXPECT_LT(flood.size(), 1100000U);
    EXPECT_NE(flood.find("The rest was dropped"), std::string::npos);
}

TEST_P(CpuRig, AFailedAssertionQuotesItself)
{
    load("(int n) {\n assert(threadIdx.x < n); }");
    const Finding fault = launch({1}, {8}, 5).fault.value();
    EXPECT_EQ(fault.kind, FindingKind::Assert);
    EXPECT_EQ(fault.message, "Thread 5 of block 0 fails the assertion `threadIdx.x < n`.");
    EXPECT_EQ(fault.line, 2);
    EXPECT_EQ(fault.count, 3U);
}

TEST_P(CpuRig, AnUnknownInstructionIsRefusedWithItsLine)
{
    load("(int *out) {\n\n asm volatile(\"wgmma.fence.sync.aligned;\"); }");
    try {
        m_module->resources("k");
        FAIL() << "The kernel was accepted.";
    } catch (const Error &error) {
        EXPECT_EQ(error.diagnostic().line, 3);
        EXPECT_NE(error.diagnostic().message.find("wgmma.fence"), std::string::npos);
    }
}

} // namespace wg::test
