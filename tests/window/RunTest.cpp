#include "tests/window/Driver.h"
#include "tests/window/Labs.h"

#include "tests/support/System.h"
#include "tests/support/Waiting.h"
#include "ui/charts/SweepPanel.h"
#include "ui/charts/TimingPanel.h"

#include <QAction>
#include <gtest/gtest.h>

#include <csignal>
#include <filesystem>

namespace wg::test {
namespace {

using run::Status;
using ui::Docks;
using Tone = ui::Verdict::Tone;

class Running : public testing::Test, public Driver
{
protected:
    void startEndlessRun()
    {
        startOnCpu(endlessLab);
        press(Qt::Key_F5);
        ASSERT_TRUE(eventually([this] { return says(verdict().text, "Running"); })) << verdict().text.toStdString();
    }

    void expectNextRunToPass()
    {
        page().document().setText(multiplyLab);
        EXPECT_EQ(run().status(), Status::Pass) << report().verdict();
    }
};

TEST_F(Running, OpensOnALabThatPassesWithAHostTime)
{
    start();
    EXPECT_PRED2(says, window->windowTitle(), "multiply.cu");
    ASSERT_TRUE(waitForCompile());
    EXPECT_TRUE(problems().empty());
    EXPECT_FALSE(page().report()) << "opening a file must run nothing";

    click("Run");
    ASSERT_TRUE(eventually([this] { return !isBusy(); }));
    EXPECT_EQ(verdict().tone, Tone::Good);
    EXPECT_PRED2(says, verdict().text, "product matches the host");
    EXPECT_PRED2(says, verdict().text, "all blocks checked");
    EXPECT_TRUE(report().timings.kernel && report().timings.host);
    EXPECT_TRUE(eventually([this] { return Docks::isInFront(window->panels().timings); }));
    EXPECT_TRUE(window->close());
}

TEST_F(Running, StopEndsAnEndlessKernel)
{
    startEndlessRun();
    retype("turns = 1", "turns = zz");
    ASSERT_TRUE(eventually([this] { return !problems().empty(); })) << "diagnostics go on during a run";
    editor().undo();
    click("Stop");
    EXPECT_FALSE(isBusy());
    EXPECT_PRED2(says, verdict().text, "Stopped");
    expectNextRunToPass();
}

TEST_F(Running, FindingsShowWhileTheLaunchIsStillGoing)
{
    startEndlessRun();
    emit window->runner().client().earlyFindings({{.kind = FindingKind::Race, .line = 6, .message = "Two threads"}});
    EXPECT_PRED2(says, editor().annotation(5), "Two threads");
    EXPECT_EQ(verdict().tone, Tone::Busy);
}

TEST_F(Running, ClosingAFileStopsItsRun)
{
    startEndlessRun();
    press(Qt::CTRL | Qt::Key_W);
    EXPECT_TRUE(eventually([this] { return !isBusy(); }));
    EXPECT_EQ(verdict().text, "No file is open");
}

#ifdef Q_OS_LINUX
TEST_F(Running, AKilledWorkerCostsOneRun)
{
    startEndlessRun();
    for (const qint64 worker : childProcesses())
        kill(pid_t(worker), SIGKILL);
    ASSERT_TRUE(eventually([this] { return !isBusy(); }));
    EXPECT_EQ(verdict().tone, Tone::Bad);
    EXPECT_EQ(text(), endlessLab.toStdString());
    expectNextRunToPass();
}
#endif

TEST_F(Running, RunOnEditLeavesHostCodeAlone)
{
    const QByteArray witness = path("witness").toUtf8();
    startWith("#include <cstdio>\n" + multiplyLab + "//@ host touch(n)\nvoid touch(int) { fclose(fopen(\"" + witness +
              "\", \"w\")); }\n");
    window->findChild<QAction *>("runOnEdit")->trigger();
    ASSERT_TRUE(waitForCompile());
    retype("400", "300");
    ASSERT_TRUE(eventually([this] { return page().report() && !isBusy(); }));
    EXPECT_EQ(report().findBuffer("product")->diff->elements, 300U);
    EXPECT_FALSE(QFile::exists(witness));
    run();
    EXPECT_TRUE(QFile::exists(witness)) << report().verdict();
}

TEST_F(Running, ASweepBringsItsPanelForward)
{
    startWith("//@ sweep n = 100, 200, 300\n" + multiplyLab);
    press(Qt::CTRL | Qt::Key_F5);
    EXPECT_PRED2(says, verdict().text, "sweep");
    const run::SweepReport sweep = awaitSignal(window->runner().client(), &worker::Client::sweepFinished);
    EXPECT_EQ(std::ranges::count(sweep.points, Status::Pass, &run::SweepPoint::status), 3);
    EXPECT_TRUE(eventually([this] { return Docks::isInFront(window->panels().sweep); }));
    EXPECT_PRED2(says, verdict().text, "Swept 3 of 3 points");
    window->open({write("other.cu", multiplyLab)});
    EXPECT_PRED2(says, visibleText(*window->panels().sweep), "No sweep yet");
    press(Qt::CTRL | Qt::Key_PageUp);
    EXPECT_FALSE(says(visibleText(*window->panels().sweep), "No sweep yet"));
    EXPECT_FALSE(says(visibleText(*window->panels().sweep), "Fastest"));
}

TEST_F(Running, ASweepsVerdictStaysWithItsTab)
{
    startWith("//@ sweep n = 100, 200\n" + multiplyLab);
    press(Qt::CTRL | Qt::Key_F5);
    window->open({write("other.cu", multiplyLab)});
    ASSERT_TRUE(eventually([this] { return !isBusy(); }));
    EXPECT_FALSE(says(verdict().text, "Swept"));
    EXPECT_PRED2(says, visibleText(*window->panels().sweep), "No sweep yet");
    press(Qt::CTRL | Qt::Key_PageUp);
    EXPECT_PRED2(says, verdict().text, "Swept 2 of 2 points");
    retype("100, 200", "100, 300");
    EXPECT_TRUE(eventually([this] { return !says(verdict().text, "Swept"); }));
}

TEST_F(Running, ADataFileThatChangesOnDiskOutdatesTheRunOfATabBehind)
{
    write("in.csv", "1\n2\n");
    write("out.csv", "2\n4\n");
    startOnCpu(R"lab(//@ buffer int a[2] = file("in.csv")
//@ launch twice<<<1, 2>>>(a)
//@ expect a = file("out.csv")
__global__ void twice(int *a) { a[threadIdx.x] *= 2; }
)lab");
    const ui::Page &lab = page();
    for (const auto &[name, bytes] : {std::pair("in.csv", "10\n20\n"), std::pair("out.csv", "20\n40\n")}) {
        ASSERT_NE(run().status(), Status::Error) << report().verdict();
        EXPECT_FALSE(lab.isEditedSinceRun());
        window->open({write("other.cu", multiplyLab)});
        // As most editors save: a new file takes the old one's place.
        std::filesystem::rename(write("new.csv", bytes).toStdString(), path(name).toStdString());
        ASSERT_TRUE(eventually([&lab] { return lab.isEditedSinceRun(); })) << name;
        press(Qt::CTRL | Qt::Key_PageUp);
        EXPECT_PRED2(says, verdict().text, "Before your edits");
    }
    EXPECT_EQ(run().status(), Status::Pass);
}

} // namespace
} // namespace wg::test
