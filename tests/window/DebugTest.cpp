#include "tests/window/Driver.h"
#include "tests/window/Labs.h"

#include "core/gpu/Attribute.h"
#include "ui/charts/ChartView.h"
#include "ui/debugger/Asker.h"
#include "ui/debugger/CodeOverlay.h"
#include "ui/debugger/DebuggerPanel.h"
#include "ui/debugger/ProfilePanel.h"
#include "ui/debugger/WhyPanel.h"
#include "ui/inspector/GridView.h"
#include "ui/inspector/InspectorPanel.h"
#include "ui/inspector/LitStrip.h"

#include <QLabel>
#include <QLineEdit>
#include <QSlider>
#include <QTabBar>
#include <QTableWidget>
#include <QTest>
#include <QTreeWidget>
#include <gtest/gtest.h>

namespace wg::test {
namespace {

using ui::DebuggerPanel;
using ui::Docks;

class Debugging : public testing::Test, public Driver
{
protected:
    static QByteArray sample(const QString &name)
    {
        QFile file(WARPGLASS_SOURCE_DIR "/tests/cases/" + name + ".cu");
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    ui::Debugging &parts() const { return window->debugging(); }
    ui::CodeOverlay &overlay() const { return ui::CodeOverlay::of(editor()); }
    QTreeWidget *list(const QString &name) const { return widget<QTreeWidget>(*window, name); }
    QString label(const QString &name) const { return window->findChild<QLabel *>(name)->text(); }
    int line() const { return parts().debugger->frame() ? parts().debugger->frame()->place.line : 0; }

    void settle() const
    {
        QCoreApplication::processEvents();
        ASSERT_TRUE(eventually([this] { return !parts().replayer().isBusy(); }));
    }

    void step(QKeyCombination key) const
    {
        press(key);
        settle();
    }

    void clickCell(const QString &buffer, quint64 element) const
    {
        window->panels().inspector->showCell(buffer, 0);
        click("Heat map");
        auto *map = widget<ui::GridView>(*window->panels().inspector, "Heat map");
        QCoreApplication::processEvents();
        QTest::mouseClick(map, Qt::LeftButton, {}, map->rectOf(element).center().toPoint());
        settle();
    }

    QStringList litCaptions() const
    {
        QStringList captions;
        for (const QLabel *caption : window->panels().inspector->findChild<ui::LitStrip *>()->findChildren<QLabel *>())
            if (caption->isVisible() && caption->text().contains(':'))
                captions << caption->text();
        return captions;
    }

    QString variable(const QString &name) const
    {
        const QList<QTreeWidgetItem *> found = list("Variables")->findItems(name, Qt::MatchExactly);
        return found.isEmpty() ? QString() : found.front()->text(1);
    }
};

const QByteArray wrongIndexLab = R"(//@ const n = 8
//@ buffer float A[n][n] = iota
//@ buffer float T[n][n]
//@ launch transpose<<<1, dim3(n, n)>>>(T, A, n)
//@ expect T[r][c] = A[c][r]
__global__ void transpose(float *T, const float *A, int n)
{
    int row = threadIdx.y, column = threadIdx.x;
    int from = column * n + column;
    float value = A[from];
    T[row * n + column] = value;
}
)";

TEST_F(Debugging, WalksFromARedCellBackToTheWrongVariable)
{
    startOnCpu(wrongIndexLab);
    ASSERT_EQ(run().status(), run::Status::Wrong);
    clickCell("T", 2 * 8 + 1);
    ASSERT_TRUE(Docks::isInFront(parts().why));
    EXPECT_PRED2(says, label("History"), "T[2][1] is written once. The host has 10.");
    ASSERT_EQ(list("Writes")->topLevelItemCount(), 1);
    EXPECT_PRED2(says, list("Writes")->topLevelItem(0)->text(3), "(1, 2)");
    EXPECT_PRED2(says, list("Reads")->topLevelItem(0)->text(0), "A[1][1]");

    click("Step it");
    settle();
    ASSERT_TRUE(Docks::isInFront(parts().debugger));
    EXPECT_EQ(line(), 11);
    EXPECT_PRED2(says, label("This step"), "writes T[2][1] = 9");
    step(Qt::CTRL | Qt::Key_F10);
    EXPECT_EQ(line(), 10);
    EXPECT_PRED2(says, variable("from"), "9");
    EXPECT_TRUE(variable("value").isEmpty());
    EXPECT_PRED2(says, overlay().notes()[9], "from = 9");
    EXPECT_PRED2(says, overlay().valueAt(long(text().find("from];"))), "from = 9   (int)");
    EXPECT_EQ(widget<QTableWidget>(*window, "Warp")->columnCount(), 32);

    QTest::keyClick(widget<QSlider>(*window, "The thread's life"), Qt::Key_End);
    settle();
    EXPECT_EQ(line(), 12);
    retype("n + column;", "n + row;");
    EXPECT_EQ(parts().debugger->state(), DebuggerPanel::State::Closed);
    EXPECT_TRUE(overlay().notes().empty());
    EXPECT_EQ(run().status(), run::Status::Pass);
}

TEST_F(Debugging, TellsMembersFromVariables)
{
    startOnCpu(R"(//@ buffer int out[4]
//@ launch fill<<<1, 4>>>(out)
__global__ void fill(int *out)
{
    int x = 7, y = 9; int2 p{1, 2};
    out[threadIdx.x] = y + p.y;
}
)");
    overlay().toggleBreakpoint(6);
    step(Qt::Key_F7);
    ASSERT_EQ(line(), 6);
    EXPECT_EQ(overlay().notes()[6].toStdString(), "y = 9, p.y = 2");
    const std::vector<std::string> &rows = parts().debugger->stop()->warpColumns;
    const auto member = std::ranges::find(rows, "p.y");
    ASSERT_NE(member, rows.end());
    EXPECT_EQ(parts().debugger->stop()->warp.at(3).values.at(member - rows.begin()), "2");
}

TEST_F(Debugging, SaysThatNoThreadWroteACell)
{
    startOnCpu(sample("faulty/grid_floor_division"));
    run();
    click("Why?");
    settle();
    EXPECT_PRED2(says, label("History"), "No thread wrote");
}

TEST_F(Debugging, OpensBothThreadsOfARace)
{
    startOnCpu(sample("faulty/block_race_reverse"));
    const Finding race = run().findings.at(0);
    click("Step it");
    settle();
    ASSERT_TRUE(parts().debugger->rivalStop());
    EXPECT_EQ(parts().debugger->stop()->thread.id, race.thread);
    EXPECT_EQ(line(), race.line);
    widget<QTabBar>(*window, "The threads of the race")->setCurrentIndex(1);
    EXPECT_EQ(parts().debugger->stop()->thread.id, race.otherThread);
    EXPECT_EQ(line(), race.otherLine);
}

TEST_F(Debugging, FollowsASharedCellAndShowsSharedMemory)
{
    startOnCpu(changed(sample("profile/transpose_padded"), "n = 128", "n = 32"));
    run();
    clickCell("out", 1);
    list("Reads")->setCurrentItem(list("Reads")->topLevelItem(0));
    QTest::keyClick(list("Reads"), Qt::Key_Return);
    settle();
    EXPECT_PRED2(says, label("History"), "tile[1][0] is written once. The read sees write 1.");
    EXPECT_PRED2(says, list("Reads")->topLevelItem(0)->text(0), "in[1][0]");
    EXPECT_TRUE(Docks::isInFront(window->panels().inspector));
    click("Step it");
    settle();
    step(Qt::Key_F12);
    EXPECT_EQ(line(), 12);
    Docks::bringForward(parts().shared);
    EXPECT_TRUE(eventually([this] { return Docks::isInFront(parts().shared); }));
    EXPECT_EQ(parts().debugger->stop()->shared.at(0).name, "tile");

    auto *thread = widget<QLineEdit>(*parts().debugger, "Thread");
    thread->selectAll();
    typeInto(thread, "3\n");
    settle();
    EXPECT_TRUE(eventually([this] { return Docks::isInFront(parts().shared); }));
}

TEST_F(Debugging, ChoosesTheWriteThatASharedCellIsShowing)
{
    startOnCpu("//@ buffer int out[4]\n//@ launch k<<<1, 1>>>(out)\n__global__ void k(int *out)\n{\n"
               "__shared__ int s[2];\ns[1] = 1;\ns[1] += 1;\nout[1] = s[1];\ns[1] = 3;\n}");
    run();
    clickCell("out", 1);
    click("Step it");
    settle();
    emit parts().shared->cellActivated("s", 1);
    settle();
    EXPECT_EQ(label("History"), "s[1] is written 3 times.");
    EXPECT_EQ(parts().why->currentWrite()->place.line, 7);
}

TEST_F(Debugging, ExplainsTheCellThatASnapshotShowsBeforeLaterSwaps)
{
    startOnCpu(
        "//@ buffer int a[4] = iota\n//@ buffer int b[4] = zeros\n//@ repeat 3\n//@ launch k<<<1, 4>>>(b, a)\n"
        "//@ swap a, b\n//@ end\n__global__ void k(int *to, int *from) { to[threadIdx.x] = from[threadIdx.x] + 1; }");
    run();
    window->panels().inspector->showAfterLaunches(1);
    ASSERT_TRUE(eventually([this] { return !isBusy(); }));
    clickCell("b", 2);
    EXPECT_EQ(label("History"), "After the last swap, this b is a. a[2] is written 2 times.");
    EXPECT_EQ(list("Writes")->currentItem()->text(5), "3");
    EXPECT_EQ(litCaptions(), QStringList{"a: 1 read"});
    window->panels().inspector->showAfterLaunches(3);
    clickCell("b", 2);
    EXPECT_EQ(label("History"), "b[2] is written once.");
}

TEST_F(Debugging, ListsWhatAProgramsHostWrites)
{
    startOnCpu("__global__ void add(int *p) { p[threadIdx.x] += 7; }\nint main() { int *d; cudaMalloc(&d, 16);\n"
               "cudaMemset(d, 0, 16); add<<<1, 4>>>(d);\ncudaMemset(d, 0, 16);\nadd<<<1, 4>>>(d); cudaFree(d); }");
    run();
    clickCell("d", 1);
    ASSERT_EQ(list("Writes")->topLevelItemCount(), 3);
    EXPECT_EQ(parts().why->currentWrite()->thread.launch, 1);
    list("Reads")->setCurrentItem(list("Reads")->topLevelItem(0));
    QTest::keyClick(list("Reads"), Qt::Key_Return);
    settle();
    EXPECT_PRED2(says, label("History"), "The read sees what the host wrote.");
    EXPECT_EQ(list("Writes")->currentItem()->text(4), "4");
    EXPECT_EQ(parts().why->currentWrite(), nullptr);
}

TEST_F(Debugging, LightsSharedReadsBeforeAnyStepping)
{
    startOnCpu(changed(sample("profile/transpose_padded"), "n = 128", "n = 32"));
    run();
    clickCell("out", 1);
    EXPECT_EQ(litCaptions(), QStringList{"tile: 1 read"});
    list("Reads")->setCurrentItem(list("Reads")->topLevelItem(0));
    EXPECT_TRUE(eventually([this] { return Docks::isInFront(parts().shared); }));
    EXPECT_EQ(parts().debugger->state(), DebuggerPanel::State::Closed);
}

TEST_F(Debugging, KeepsTheStepsCellsLitWhenAnotherCellIsClicked)
{
    startOnCpu(wrongIndexLab);
    run();
    clickCell("T", 17);
    const QStringList ofWrite = litCaptions();
    ASSERT_EQ(ofWrite, QStringList{"A: 1 read"});
    click("Step it");
    settle();
    clickCell("T", 20);
    ASSERT_TRUE(Docks::isInFront(parts().debugger));
    EXPECT_EQ(litCaptions(), QStringList()) << "this step only writes T";
    Docks::bringForward(parts().why);
    EXPECT_TRUE(eventually([&] { return litCaptions() == ofWrite; }));
}

TEST_F(Debugging, KeepsBreakpointsForTheNextSessionThoughTheirLinesMove)
{
    startWith(wrongIndexLab);
    overlay().toggleBreakpoint(9);
    overlay().setCondition(11, "row == 2, \"x\"");
    overlay().toggleBreakpoint(10);
    overlay().toggleBreakpoint(10);
    window.reset();
    startWith("// A new first line\n" + wrongIndexLab);
    EXPECT_EQ(overlay().breakpoints(), (std::map<int, QString>{{10, ""}, {12, "row == 2, \"x\""}}));
}

TEST_F(Debugging, DebugsAndProfilesTheChosenLaunchOfAProgram)
{
    startOnCpu(R"(__global__ void add(int *a, int more)
{
    a[threadIdx.x] += more;
}
//@ options -DUNUSED
int main()
{
    int *a;
    cudaMalloc(&a, 128);
    cudaMemset(a, 0, 128);
    for (int k = 0; k < 3; ++k)
        add<<<1, 32>>>(a, 10 * k);
    cudaFree(a);
}
)");
    press(Qt::Key_F7);
    ASSERT_TRUE(eventually([this] { return line() == 3 && !isBusy(); }));
    EXPECT_PRED2(says, variable("more"), "0");
    step(Qt::SHIFT | Qt::Key_F7);
    parts().setLaunch(2);
    step(Qt::Key_F7);
    EXPECT_PRED2(says, label("This step"), "reads a[0] = 10, writes a[0] = 30");
    click("Profile");
    ASSERT_TRUE(eventually([this] { return parts().profile->profile() != nullptr; }));
    EXPECT_EQ(parts().profile->profile()->total.globalRequests, 2U);
}

TEST_F(Debugging, WrapsAProblemsNoteAgainWhenTheCountsTakeItsRoom)
{
    startOnCpu(sample("faulty/block_race_reverse"));
    const int index = run().findings.at(0).line - 1;
    const QString wide = editor().annotation(index);
    overlay().setMargin({{1, {QString(30, 'x')}}});
    EXPECT_LT(editor().annotation(index).indexOf('\n'), wide.indexOf('\n'));
}

TEST_F(Debugging, StopsInTheThreadThatMeetsABreakpoint)
{
    startOnCpu(multiplyLab);
    editor().goTo(12);
    editor().setFocus();
    press(Qt::Key_F9);
    EXPECT_TRUE(overlay().breakpoints().contains(12));
    overlay().setCondition(12, "at == 300");
    step(Qt::Key_F7);
    ASSERT_EQ(line(), 12);
    EXPECT_EQ(widget<QLineEdit>(*parts().debugger, "Thread")->text().toInt(), 44);
    step(Qt::Key_F7);
    EXPECT_PRED2(says, label("This step"), "end of the thread");
    step(Qt::CTRL | Qt::Key_F7);
    EXPECT_EQ(line(), 12);

    auto *block = widget<QLineEdit>(*parts().debugger, "Block");
    block->selectAll();
    typeInto(block, "9\n");
    settle();
    EXPECT_PRED2(says, parts().debugger->findChild<ui::Asker *>()->text(), "no block (9, 0, 0)");
}

TEST_F(Debugging, ALongReplayCanBeStopped)
{
    startOnCpu(endlessLab);
    overlay().setCondition(6, "turns == 0");
    press(Qt::Key_F7);
    auto *asker = parts().debugger->findChild<ui::Asker *>();
    ASSERT_TRUE(eventually([asker] { return asker->isVisible(); }));
    click("Stop replay");
    EXPECT_FALSE(parts().replayer().isBusy());
    EXPECT_PRED2(says, asker->text(), "stopped");
}

TEST_F(Debugging, ProfilesLinesAndAdvisesOnTheWorst)
{
    startOnCpu(sample("profile/transpose_unpadded"));
    click("Profile");
    ASSERT_TRUE(eventually([this] { return parts().profile->profile() != nullptr; }));
    EXPECT_PRED2(says, list("Counts by line")->currentItem()->text(0), "13");
    EXPECT_PRED2(says, label("advice"), "tile[32][33]");
    EXPECT_GT(editor().marginWidth(ui::Editor::CountMargin), 0);
    editor().goTo(11);
    EXPECT_TRUE(eventually([this] { return says(label("advice"), "coalesced"); }));
}

TEST_F(Debugging, PutsAGpusTimeOnItsRoofline)
{
    startOnCpu(multiplyLab);
    click("Profile");
    ASSERT_TRUE(eventually([this] { return parts().profile->profile() != nullptr; }));
    widget<QTabBar>(*parts().profile, "Picture")->setCurrentIndex(1);
    const auto *chart = widget<ui::ChartView>(*parts().profile, "Roofline");
    EXPECT_TRUE(eventually([chart] { return says(chart->caption(), "needs a time from a GPU"); }));

    // 4,800 bytes in 9.6 ns is half of 1 TB/s.
    run::Report onCard = report();
    onCard.device = {.name = "card", .isGpu = true, .multiprocessors = 100, .peakBytesPerSecond = 1e12};
    onCard.device.attributes[gpu::attribute::ClockKilohertz] = 1'500'000;
    onCard.timings.kernel = run::Timing::of({9.6e-6});
    parts().profile->count(onCard, multiplyLab);
    settle();
    ASSERT_TRUE(eventually([chart] { return !chart->targets().empty(); }));
    EXPECT_PRED2(says, chart->targets().front().description, "500 GB/s: 50% of the memory roof");
}

TEST_F(Debugging, TheRunOfAnotherTabIsNotTakenForThisOnes)
{
    startOnCpu(wrongIndexLab);
    run();
    window->open({write("other.cu", changed(wrongIndexLab, "= iota", "= ones"))});
    press(Qt::Key_F5);
    press(Qt::CTRL | Qt::Key_PageUp);
    ASSERT_TRUE(eventually([this] { return !isBusy(); }));
    clickCell("T", 2 * 8 + 1);
    EXPECT_PRED2(says, label("History"), "The host has 10.");
}

const QByteArray headerLab = R"(#include "step.cuh"
//@ buffer int out[1]
//@ launch set<<<1, 1>>>(out)
__global__ void set(int *out) { *out = STEP; }
)";

TEST_F(Debugging, AnEditOfAHeaderOutdatesTheRun)
{
    write("step.cuh", "#define STEP 1\n");
    startOnCpu(headerLab);
    ASSERT_TRUE(eventually([this] { return page().isCompiled(); }));
    run();
    step(Qt::Key_F7);
    EXPECT_PRED2(says, label("This step"), "writes out[0] = 1");
    window->open({path("step.cuh")});
    retype("1", "2");
    press(Qt::CTRL | Qt::Key_S);
    EXPECT_TRUE(eventually([this] { return says(verdict().text, "Before your edits"); }));

    press(Qt::Key_F7);
    ASSERT_TRUE(eventually([this] { return line() != 0 && !isBusy(); }));
    settle();
    EXPECT_PRED2(says, label("This step"), "writes out[0] = 2");
}

TEST_F(Debugging, AHeaderThatChangesOnDiskOutdatesTheRun)
{
    write("step.cuh", "#define STEP 1\n");
    startOnCpu(headerLab);
    run();
    step(Qt::Key_F7);
    EXPECT_PRED2(says, label("This step"), "writes out[0] = 1");
    write("step.cuh", "#define STEP 20\n");
    ASSERT_TRUE(eventually([this] { return says(verdict().text, "Before your edits"); }));

    press(Qt::Key_F7);
    ASSERT_TRUE(eventually([this] { return line() != 0 && !isBusy(); }));
    settle();
    EXPECT_PRED2(says, label("This step"), "writes out[0] = 20");
    EXPECT_FALSE(page().isEditedSinceRun());
}

} // namespace
} // namespace wg::test
