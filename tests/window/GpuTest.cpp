#include "tests/support/System.h"
#include "tests/window/Driver.h"
#include "tests/window/Labs.h"

#include <gtest/gtest.h>

namespace wg::test {
namespace {

class GpuWindow : public testing::Test, public Driver
{
protected:
    void SetUp() override
    {
        start();
        if (!chooseDevice(true))
            GTEST_SKIP() << window->runner().devices().gpuProblem;
    }

    void expectToPass(uint64_t elements)
    {
        ASSERT_EQ(run().status(), run::Status::Pass) << report().verdict();
        EXPECT_TRUE(report().device.isGpu);
        EXPECT_EQ(report().buffers.back().diff->elements, elements);
        EXPECT_EQ(verdict().tone, ui::Verdict::Tone::Good);
        EXPECT_PRED2(says, verdict().text, report().device.name.c_str());
    }
};

TEST_F(GpuWindow, TheOpeningLabPassesWithAllFourTimes)
{
    expectToPass(400);
    const run::Timings &times = report().timings;
    EXPECT_TRUE(times.upload && times.kernel && times.download && times.host);
}

TEST_F(GpuWindow, SmallAndLargeDoublingsPass)
{
    window->open({write("doubling.cu", doublingLab)});
    expectToPass(25);
    retype("n = 5", "n = 5000");
    expectToPass(25'000'000);
}

TEST_F(GpuWindow, AMultiplyOf33MillionElementsPasses)
{
    retype("400", "33553921");
    expectToPass(33'553'921);
}

TEST_F(GpuWindow, ANullPointerWriteIsReportedAndTheNextRunPasses)
{
    window->open({write("null.cu", changed(multiplyLab, "(product, a", "(nullptr, a"))});
    ASSERT_EQ(run().status(), run::Status::Wrong) << report().verdict();
    EXPECT_NE(editor().annotation(11), "") << "the checks supply the line";
    retype("nullptr", "product");
    expectToPass(400);
}

/// The workers load a mock driver, whose card drives a display.
class DisplayCard : public testing::Test, public Driver
{
protected:
    DisplayCard()
    {
        qputenv(test::libraryPathVariable, test::libraryPathWith(MOCK_CUDA_FOLDER));
        qputenv("MOCK_CUDA", "display");
    }

    ~DisplayCard() override
    {
        qputenv(test::libraryPathVariable, m_libraryPath);
        qunsetenv("MOCK_CUDA");
    }

private:
    const QByteArray m_libraryPath = qgetenv(test::libraryPathVariable);
};

TEST_F(DisplayCard, ALaunchThatMayOutlastTheWatchdogWaitsForAnAnswer)
{
    startWith("//@ buffer int a[512]\n//@ launch k<<<dim3(65535, 65535), 512>>>(a)\n"
              "__global__ void k(int *a) { if (blockIdx.x + blockIdx.y == 0) a[threadIdx.x] = 1; }\n");
    ASSERT_TRUE(chooseDevice(true));
    ASSERT_TRUE(run().needsConsent) << report().verdict();
    EXPECT_PRED2(says, notice(), "drives your display");
    click("Run anyway");
    EXPECT_TRUE(page().request().risksWatchdog);
    click("Stop");

    ASSERT_TRUE(run().needsConsent) << "consent is for one run";
    click("Use the CPU device");
    EXPECT_EQ(page().request().device, "cpu");
    EXPECT_PRED2(says, verdict().text, "on the CPU device");
}

} // namespace
} // namespace wg::test
