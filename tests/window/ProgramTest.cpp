#include "tests/window/Driver.h"
#include "ui/debugger/ProfilePanel.h"
#include "ui/docks/Docks.h"
#include "ui/output/OutputPane.h"
#include "ui/program/ProgramPanel.h"

#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSignalSpy>
#include <QTest>
#include <QTreeView>
#include <gtest/gtest.h>

namespace wg::test {

TEST(WholeProgram, RunsWithItsSettingsAndItsLaunchBecomesALab)
{
    Driver driver;
    driver.startOnCpu(R"(struct Row { float scale; int *cells; };
__global__ void add(Row row, int n) { row.cells[threadIdx.x] += n * row.scale; }
int main(int, char **argv) {
    int *d;
    cudaMalloc(&d, 4 * sizeof(int));
    cudaMemset(d, 0, 16);
    for (int n = 1; n <= 3; ++n) add<<<1, 4>>>({1, d}, n);
    printf("%s", argv[1]);
    return cudaFree(d);
})");
    auto *panel = driver.window->findChild<ui::ProgramPanel *>();
    ui::Docks::enter(panel);
    typeInto(panel->focusProxy(), "\"a b\"");
    const run::Report report = driver.run();
    EXPECT_EQ(report.output, "a b");
    EXPECT_EQ(report.status(), run::Status::Ran);
    EXPECT_EQ(report.buffers.at(0).view(report.buffers[0].device).format(3), "6");

    auto *timeline = panel->findChild<QTreeView *>();
    const QModelIndex second = timeline->model()->index(3, 0);
    EXPECT_EQ(second.data().toString().toStdString(), "Launch 1: add<<<1, 4>>>");
    std::optional<run::Report> snapshot;
    QObject::connect(&driver.window->runner().client(), &worker::Client::snapshotReady, timeline,
                     [&](quint64, const run::Report &answer) { snapshot = answer; });
    ui::Docks::bringForward(panel);
    const QSignalSpy chosen(panel, &ui::ProgramPanel::launchChosen);
    timeline->setCurrentIndex(second);
    EXPECT_EQ(chosen.value(0).value(0), 1);
    ASSERT_TRUE(QTest::qWaitFor([&] { return snapshot.has_value(); }, 60'000));
    const run::Buffer &around = snapshot->buffers.at(0);
    EXPECT_EQ(around.view(around.before).format(0) + around.view(around.device).format(0), "13");

    driver.write("lab_launch1.cu", "mine");
    driver.click("Make a lab of this launch");
    ASSERT_TRUE(QTest::qWaitFor([&] { return driver.page().document().name() == "lab_launch1_2.cu"; }, 60'000))
        << driver.notice().toStdString();
    EXPECT_EQ(driver.read("lab_launch1.cu"), "mine");
    const run::Report &lab = driver.run();
    ASSERT_EQ(lab.status(), run::Status::Ran) << driver.text();
    EXPECT_EQ(lab.buffers.at(0).view(lab.buffers[0].device).format(0), "3");
}

TEST(WholeProgram, TheChosenLaunchIsTheOneThatIsProfiled)
{
    Driver driver;
    driver.startOnCpu(R"(__global__ void set(int *p) { p[threadIdx.x] = 1; }
int main() { int *d; cudaMalloc(&d, 512); set<<<1, 32>>>(d); set<<<1, 128>>>(d); return cudaFree(d); })");
    driver.run();
    auto *timeline = driver.window->panels().program->findChild<QTreeView *>();
    timeline->setCurrentIndex(timeline->model()->index(2, 0));
    driver.click("Profile");
    const ui::ProfilePanel *profile = driver.window->debugging().profile;
    ASSERT_TRUE(QTest::qWaitFor([&] { return profile->profile() != nullptr; }, 60'000));
    EXPECT_EQ(profile->profile()->total.globalRequests, 4U);
}

TEST(WholeProgram, ItsSettingsOutlastTheWindow)
{
    Driver driver;
    driver.startWith("int main() {}");
    const run::ProgramRequest settings{.moreSources = {"a b.cu"},
                                       .arguments = {"1", "x,\"y\""},
                                       .input = "3\n4",
                                       .shapes = {{"d", {2, 3}}},
                                       .comparisons = {{"d", "h"}}};
    auto *panel = driver.window->findChild<ui::ProgramPanel *>();
    panel->setSettings(settings);
    emit panel->settingsEdited();
    driver.start({driver.path("lab.cu")});
    EXPECT_EQ(driver.window->findChild<ui::ProgramPanel *>()->settings(), settings);
    driver.window->workspace().open(driver.write("other.cu", "int main() {}"));
    EXPECT_TRUE(driver.window->findChild<ui::ProgramPanel *>()->settings().arguments.empty());
}

TEST(WholeProgram, ItsPromptsAreAnsweredInTheOutput)
{
    Driver driver;
    driver.startOnCpu(
        R"(int main() { int v, sum = 0; printf("Numbers? "); while (scanf("%d", &v) == 1) printf("%d, ", sum += v); })");
    const auto *pane = driver.window->findChild<ui::OutputPane *>();
    const auto shows = [&](const QString &text) {
        return QTest::qWaitFor([&] { return pane->findChild<QPlainTextEdit *>()->toPlainText() == text; }, 60'000);
    };
    driver.press(Qt::Key_F5);
    driver.press(Qt::CTRL | Qt::Key_N);
    ASSERT_TRUE(shows("Numbers? "));
    EXPECT_EQ(driver.page().document().name(), "lab.cu") << "a prompt brings its program back";
    driver.press(Qt::CTRL | Qt::Key_PageDown);
    EXPECT_TRUE(shows(""));
    driver.press(Qt::CTRL | Qt::Key_PageUp);
    ASSERT_TRUE(shows("Numbers? "));
    auto *line = pane->findChild<QLineEdit *>();
    EXPECT_TRUE(line->isVisible());
    typeInto(line, "2\n");
    ASSERT_TRUE(shows("Numbers? 2\n2, "));
    typeInto(line, "3");
    driver.click("End input");
    ASSERT_TRUE(QTest::qWaitFor([&] { return !driver.isBusy(); }, 60'000));
    EXPECT_TRUE(shows("Numbers? 2\n2, 3\n5, "));
    EXPECT_EQ(driver.report().output, "Numbers? 2, 5, ");
    EXPECT_FALSE(line->isVisible());

    driver.press(Qt::CTRL | Qt::Key_PageDown);
    driver.run();
    driver.press(Qt::CTRL | Qt::Key_PageUp);
    EXPECT_TRUE(shows("Numbers? 2\n2, 3\n5, ")) << "after another file's run";
}

TEST(Output, AVeryLongLineIsBrokenAndLosesNothing)
{
    ui::OutputPane pane;
    std::string output;
    for (int piece = 0; piece < 30; ++piece)
        pane.setOutput(output += std::string(999, char('a' + piece % 26)));
    const QStringList lines = pane.findChild<QPlainTextEdit *>()->toPlainText().split('\n');
    EXPECT_EQ(lines.size(), 8);
    EXPECT_EQ(lines.join("").toStdString(), output);
}

} // namespace wg::test
