#include "tests/cli/Cli.h"

using namespace wg::test;

namespace {

class MockGpu : public Cli
{
protected:
    MockGpu() { m_environment.insert(libraryPathVariable, libraryPathWith(MOCK_CUDA_FOLDER)); }

    Outcome runNamed(const QByteArray &kernel, const QByteArray &statement, const QStringList &options = {})
    {
        return runLab(multiply(statement).replace("multiply", kernel), options, "gpu");
    }
};

class CliOnRealGpu : public Cli
{
protected:
    void SetUp() override
    {
        const Outcome devices = call({"devices", "--json"});
        if (!devices["gpu_problem"].isNull())
            GTEST_SKIP() << devices["gpu_problem"].toString().toStdString();
    }
};

const QByteArray doubling = R"(//@ const n = 5
//@ buffer float a[n][n] = randn(1)
//@ launch twice<<<dim3(ceil_div(n, 16), ceil_div(n, 16)), dim3(16, 16)>>>(a, n)
//@ expect a[r][c] = 2 * a[r][c]
__global__ void twice(float *a, int n)
{
    int r = blockIdx.y * 16 + threadIdx.y, c = blockIdx.x * 16 + threadIdx.x;
    if (r < n && c < n)
        a[r * n + c] *= 2;
})";

} // namespace

TEST_F(MockGpu, EachDriverProblemIsOneSentenceAndAutoFallsBack)
{
    for (const auto &[mode, words] : {std::pair{"old", "too old"},
                                      {"no-card", "finds no GPU"},
                                      {"mismatch", "restart"},
                                      {"kepler", "compute capability 3.6"}}) {
        m_environment.insert("MOCK_CUDA", mode);
        const Outcome refused = runLab(multiply(), {}, "gpu");
        EXPECT_EQ(refused.exitCode, 2);
        EXPECT_TRUE(says(refused.diagnostic(), words));
        const Outcome fallback = runLab(multiply(), {"--no-checks"}, "auto");
        EXPECT_EQ(fallback["status"], "pass");
        EXPECT_TRUE(says(fallback.diagnostic(), words));
    }
}

TEST_F(MockGpu, RefusesACardThatIsNotThereAndABufferThatDoesNotFit)
{
    EXPECT_TRUE(says(runLab(multiply(), {}, "gpu:1").diagnostic(), "no gpu:1"));
    const Outcome outcome = runLab(multiply(), {"--set", "n=100000000"}, "gpu");
    EXPECT_TRUE(says(outcome.diagnostic(), "400000000 bytes"));
    EXPECT_TRUE(says(outcome.diagnostic(), "268435456 bytes"));
}

TEST_F(MockGpu, LargeBuffersComeBackWholeAndOutputIsKeptOnce)
{
    const Outcome outcome = runLab("//@ buffer int a[5000001] = iota\n//@ launch prints<<<1, 1>>>(a)\n"
                                   "//@ expect a[i] = i\n__global__ void prints(int *a) {}",
                                   {"--no-checks"}, "auto");
    EXPECT_EQ(outcome["status"], "pass") << outcome;
    EXPECT_EQ(outcome["device"], "Mock GPU");
    EXPECT_EQ(outcome["stdout"], "printed by the driver\n");
    EXPECT_EQ(outcome["timings_ms"]["kernel"], 0.25);
    EXPECT_GE(outcome["timing_spreads_ms"]["kernel"]["samples"].toInt(), 3);
}

TEST_F(MockGpu, AnIllegalAddressGetsItsLineFromTheChecks)
{
    const QByteArray statement = "if (at == 130) *(float *)(size_t)(n - 400) = 1;";
    const Outcome outcome = runNamed("illegal", statement);
    ASSERT_EQ(outcome["findings"].toArray().size(), 1) << outcome;
    EXPECT_EQ(outcome.finding()["line"], 11);
    EXPECT_EQ(outcome.finding()["thread"], (QJsonArray{2, 0, 0}));
    EXPECT_EQ(runNamed("illegal", statement, {"--no-checks"}).finding()["kind"], "device-fault");
}

TEST_F(MockGpu, AMisalignmentThatOnlyTheOptimisedBuildHasGetsItsLine)
{
    const Outcome outcome = runNamed("misaligned", "if (at == 1) *(int4 *)(product + at) = make_int4(1, 2, 3, n);");
    ASSERT_EQ(outcome["findings"].toArray().size(), 1) << outcome;
    EXPECT_EQ(outcome.finding()["kind"], "misaligned");
    EXPECT_EQ(outcome.finding()["line"], 11);
}

TEST_F(MockGpu, ExplainsAssertionsHangsAndTheWatchdog)
{
    const Outcome assertion = runNamed("asserts", "", {"--no-checks"});
    EXPECT_EQ(assertion.finding()["line"], 4);
    EXPECT_EQ(assertion.finding()["thread"], (QJsonArray{7, 0, 0}));
    EXPECT_EQ(assertion["stdout"], "");
    const Outcome hang = runNamed("hangs", "while (*(volatile float *)a != 12345) {}", {"--timeout", "2"});
    EXPECT_EQ(hang.finding()["kind"], "timeout");
    EXPECT_EQ(hang.finding()["line"], 11);
    EXPECT_TRUE(says(runNamed("outlasts", "", {"--no-checks"}).finding(), "watchdog"));
}

TEST_F(MockGpu, WarnsBeforeALongLaunchOnlyOnADisplaysCard)
{
    const QByteArray source =
        "//@ const rows = 65535\n//@ buffer int a[512]\n//@ launch k<<<dim3(65535, rows), 512>>>(a)\n"
        "__global__ void k(int *a) { if (blockIdx.x + blockIdx.y == 0) a[threadIdx.x] = 1; }";
    EXPECT_EQ(runLab(source, {"--no-checks"}, "gpu")["diagnostics"], QJsonArray());
    m_environment.insert("MOCK_CUDA", "display");
    EXPECT_EQ(runLab(source, {"--no-checks", "--set", "rows=1"}, "gpu")["diagnostics"], QJsonArray());
    const Outcome outcome = runLab(source, {"--no-checks"}, "gpu");
    EXPECT_EQ(outcome.diagnostic()["line"], 3);
    EXPECT_TRUE(outcome.err.contains("watchdog")) << outcome;
}

TEST_F(CliOnRealGpu, SmallAndLargeLabsPass)
{
    for (const auto &[source, size] :
         {std::pair{multiply(), "n=400"}, {multiply(), "n=33553921"}, {doubling, "n=5"}, {doubling, "n=5000"}}) {
        const Outcome outcome = runLab(source, {"--set", size}, "gpu");
        EXPECT_EQ(outcome["status"], "pass") << outcome;
    }
}

TEST_F(CliOnRealGpu, ANullPointerIsReportedAtItsLine)
{
    const Outcome outcome = runLab(multiply("*(float *)(size_t)(n - 400) = 1;"), {}, "gpu");
    EXPECT_EQ(outcome.exitCode, 1);
    EXPECT_EQ(outcome.finding()["line"], 11) << outcome;
}

TEST_F(CliOnRealGpu, OutputAndAssertionsArrive)
{
    const QByteArray printing = R"(if (at == 3) printf("thread %d\n", at);)";
    EXPECT_EQ(runLab(multiply(printing), {}, "gpu")["stdout"], "thread 3\n");
    const Outcome outcome = runLab(multiply(printing + "assert(at != 130);"), {"--no-checks"}, "gpu");
    EXPECT_EQ(outcome.finding()["kind"], "assert") << outcome;
    EXPECT_EQ(outcome.finding()["line"], 11);
    EXPECT_EQ(outcome.finding()["block"], (QJsonArray{1, 0, 0}));
    EXPECT_EQ(outcome["stdout"], "thread 3\n");
}

TEST_F(CliOnRealGpu, ASlowKernelTimesOut)
{
    const Outcome outcome = runLab(multiply("for (long long t = clock64(); clock64() - t < 8000000000;) {}"),
                                   {"--timeout", "1", "--no-checks"}, "gpu");
    EXPECT_EQ(outcome.finding()["kind"], "timeout") << outcome;
}

TEST_F(CliOnRealGpu, AGridCanSynchroniseAndABlockCanHaveMuchSharedMemory)
{
    const Outcome outcome = runLab(R"(//@ buffer int a[64] = iota
//@ buffer int b[64]
//@ launch k<<<2, 32, 60000>>>(a, b)
//@ expect b[i] = 64 - i
#include <cooperative_groups.h>
extern __shared__ int room[];
__global__ void k(int *a, int *b)
{
    int i = blockIdx.x * 32 + threadIdx.x;
    room[14000 + i] = a[i] + 1;
    a[i] = room[14000 + i];
    cooperative_groups::this_grid().sync();
    b[i] = a[63 - i];
})",
                                   {}, "gpu");
    EXPECT_EQ(outcome["status"], "pass") << outcome;
}
