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

} // namespace
} // namespace wg::test
