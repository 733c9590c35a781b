#include "core/run/engine/Jobs.h"

#include <QCoreApplication>
#include <gtest/gtest.h>

using namespace wg;
using run::Status;

namespace {

class Engine : public testing::Test
{
protected:
    run::Report runSource(const std::string &source, run::Request request = {})
    {
        request.source = source;
        request.device = "cpu";
        return run::runLab(m_bench, request, [](const run::Progress &) {});
    }

    static double valueOf(const run::Report &report, const char *name, uint64_t index)
    {
        const run::Buffer &buffer = *report.findBuffer(name);
        return buffer::toDouble(buffer.view(buffer.device).value(index));
    }

    run::Workbench m_bench;
};

constexpr const char *doubling = R"(//@ const n = 20000
//@ buffer int a[n] = iota
//@ buffer int b[n]
//@ repeat 3
//@ launch twice<<<ceil_div(n, 64), 64>>>(b, a, n)
//@ swap a, b
//@ end
//@ expect a[i] = 8 * a[i]
__global__ void twice(int *to, const int *from, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) to[i] = 2 * from[i];
})";

Finding findingOf(FindingKind kind, int line)
{
    return {.kind = kind, .line = line, .message = "It happened."};
}

} // namespace

TEST_F(Engine, RepeatsAndSwapsAndComparesWithTheValuesBefore)
{
    const run::Report report = runSource(doubling);
    EXPECT_EQ(report.status(), Status::Pass) << report.verdict();
    EXPECT_EQ(report.launchCount, 3U);
    EXPECT_EQ(valueOf(report, "b", 5), 20);
    EXPECT_EQ(report.findBuffer("b")->before, nullptr);
    EXPECT_FALSE(report.timings.host);
}

TEST_F(Engine, ALaunchLimitGivesTheBuffersJustAfterThatLaunch)
{
    const run::Report report = runSource(doubling, {.launchLimit = 2});
    EXPECT_EQ(report.status(), Status::Ran);
    EXPECT_EQ(valueOf(report, "a", 5), 10);
    EXPECT_EQ(valueOf(report, "b", 5), 20);
}

TEST_F(Engine, ALaterRunLeavesAnEarlierReportsValuesAlone)
{
    const run::Report first = runSource(doubling);
    const run::Report second = runSource(doubling, {.launchLimit = 1});
    EXPECT_EQ(valueOf(first, "a", 5), 40);
    EXPECT_EQ(valueOf(second, "a", 5), 5);
}

TEST_F(Engine, VariablesAreBuffersAndStartAfreshInEachRun)
{
    const char *source = R"(//@ buffer float scale[2] = {3, 4}
//@ buffer int count[1]
//@ buffer float out[2]
//@ launch k<<<1, 2>>>(out)
//@ expect out[i] = scale[i]
//@ expect count[i] = count[i] + 2
__constant__ float scale[2];
__device__ int count = 40;
__global__ void k(float *out) { out[threadIdx.x] = scale[threadIdx.x]; atomicAdd(&count, 1); })";
    for (int round = 0; round < 2; ++round) {
        const run::Report report = runSource(source);
        ASSERT_EQ(report.status(), Status::Pass) << report.verdict();
        EXPECT_EQ(valueOf(report, "count", 0), 42);
        EXPECT_EQ(report.findBuffer("scale")->device, report.findBuffer("scale")->before);
    }
}

TEST_F(Engine, RefusesABufferThatIsNotItsVariablesTypeOrSize)
{
    for (const std::string buffer : {"//@ buffer int c[2] = ones\n", "//@ buffer float c[3] = ones\n"}) {
        const run::Report report =
            runSource(buffer + "//@ launch k<<<1, 1>>>()\n__constant__ float c[2]; __global__ void k() {}");
        ASSERT_EQ(report.status(), Status::Error);
        EXPECT_EQ(report.compilation.diagnostics.back().line, 1);
    }
}

TEST_F(Engine, BuffersOfStructsTakeTheCompilersLayout)
{
    const run::Report report = runSource(R"(//@ buffer Pair p[4] = Pair{char(i), 0.5 * i}
//@ launch k<<<1, 4>>>(p)
//@ expect p[i] = Pair{p[i].tag, 1.0 * i}
struct Pair { char tag; double value; };
__global__ void k(Pair *p) { p[threadIdx.x].value *= 2; })");
    ASSERT_EQ(report.status(), Status::Pass) << report.verdict();
    EXPECT_EQ(report.buffers[0].layout.type.bytes, 16U);
}

TEST_F(Engine, AnExpectationThatReadsOutsideABufferIsAnErrorAtItsLine)
{
    const run::Report report = runSource("//@ buffer int a[4] = iota\n//@ expect a[i] = a[i + 1]\n");
    ASSERT_EQ(report.status(), Status::Error);
    EXPECT_EQ(report.compilation.diagnostics.back().line, 2);
    EXPECT_NE(report.verdict().find("reads element 4 of a"), std::string::npos) << report.verdict();
}

TEST_F(Engine, HostCodeRunsOnlyWhenAsked)
{
    int argumentCount = 0;
    const QCoreApplication application(argumentCount, nullptr); // Windows's compiler is found beside the program.
    const char *source = R"(//@ buffer int a[4] = iota
//@ host add(a + 1, 10)
//@ launch k<<<1, 1>>>(a)
#include <cstdio>
void add(int *p, int amount) { *p += amount; puts("host"); }
__global__ void k(int *a) { a[1] = 11; })";
    const run::Report report = runSource(source);
    EXPECT_EQ(report.status(), Status::Pass) << report.verdict();
    EXPECT_EQ(report.output, "host\n");
    EXPECT_TRUE(report.timings.host);
    const run::Report unasked = runSource(source, {.runsHostCode = false});
    EXPECT_EQ(unasked.status(), Status::Ran);
    EXPECT_EQ(unasked.output, "");
}

TEST(MemoryPool, ReusesABlockOnlyOnceItIsLetGo)
{
    constexpr auto shared = os::Memory::Sharing::Shared;
    run::MemoryPool pool;
    run::Block first = pool.take(1 << 20, shared);
    const std::byte *address = first->data();
    const run::Block second = pool.take(1 << 20, shared);
    EXPECT_NE(second->data(), address);
    first.reset();
    EXPECT_EQ(pool.take(1 << 20, shared)->data(), address);
    pool.trim(0);
    EXPECT_EQ(pool.idleBytes(), 0U);
}

TEST(Merge, TheChecksExplainAGpusFault)
{
    run::Report report{.device = {.isGpu = true}, .findings = {findingOf(FindingKind::DeviceFault, 3)}};
    run::merge(report, {.findings = {findingOf(FindingKind::Race, 8), findingOf(FindingKind::OutOfBounds, 9)}});
    ASSERT_EQ(report.findings.size(), 2U);
    EXPECT_EQ(report.findings[1].line, 9);
    EXPECT_NE(report.findings[1].message.find("GPU"), std::string::npos);
}

TEST(Merge, AFaultThatTheChecksMissedStays)
{
    run::Report report{.device = {.isGpu = true}, .findings = {findingOf(FindingKind::Timeout, 3)}};
    run::merge(report, {.state = run::CheckState::Done, .unfinished = findingOf(FindingKind::Timeout, 12)});
    ASSERT_EQ(report.findings.size(), 1U);
    EXPECT_EQ(report.findings[0].line, 12);
    EXPECT_EQ(report.status(), Status::Wrong);
}

TEST(Merge, ATimeoutOfTheChecksAloneSaysThatTheRunFinished)
{
    run::Report report{.timings = {.kernel = run::Timing::of({1})}};
    run::merge(report, {.findings = {findingOf(FindingKind::Timeout, 12)}});
    EXPECT_TRUE(report.findings.at(0).message.starts_with("The run itself finished"));
    EXPECT_EQ(report.status(), Status::Wrong);
}

TEST(Wording, TheVerdictSaysHowMuchWasCheckedAndNeverRoundsUpToAll)
{
    run::Report report{.checks = run::CheckState::Done, .checkedFraction = 0.9999};
    EXPECT_EQ(report.verdict(), "Ran, with nothing to compare · 99% of the blocks checked");
    report.checkedFraction = 1;
    report.timings.kernel = run::Timing::of({0.004, 0.0041, 0.9});
    EXPECT_EQ(report.verdict(), "Ran, with nothing to compare · kernel 4.1 µs on the CPU device · all blocks checked");
}

TEST(Wording, DurationsAndSizesTakeAFittingUnit)
{
    EXPECT_EQ(run::formatDuration(0.9999), "1.0 ms");
    EXPECT_EQ(run::formatDuration(2500), "2.5 s");
    EXPECT_EQ(run::formatDuration(3 * 86'400'000.0), "3.0 days");
    EXPECT_EQ(run::formatBytes(1536), "1.5 KiB");
    EXPECT_EQ(run::formatBytes(UINT64_MAX), "16 EiB");
}
