#include "core/exchange/LaunchLab.h"

#include "tests/window/Driver.h"
#include "ui/program/ProgramPanel.h"
#include "ui/window/Docks.h"

#include <QTest>
#include <QTreeView>
#include <gtest/gtest.h>

namespace wg::test {

TEST(WholeProgram, RunsWithItsSettingsAndItsLaunchBecomesALab)
{
    Driver driver;
    driver.startWith(R"(__global__ void add(int *p, int n) { p[threadIdx.x] += n; }
int main(int, char **argv) {
    int *d;
    cudaMalloc(&d, 16);
    cudaMemset(d, 0, 16);
    for (int n = 1; n <= 3; ++n) add<<<1, 4>>>(d, n);
    printf("%s", argv[1]);
    return cudaFree(d);
})");
    ASSERT_TRUE(driver.chooseDevice(false));
    auto *panel = driver.window->findChild<ui::ProgramPanel *>();
    ui::Docks::enter(panel);
    typeInto(panel->focusProxy(), "\"a b\"");
    const run::Report report = driver.run();
    EXPECT_EQ(report.output, "a b");
    EXPECT_EQ(report.status(), run::Status::Ran);
    EXPECT_EQ(report.buffers.at(0).view(report.buffers[0].device).format(3), "6");

    auto *timeline = panel->findChild<QTreeView *>();
    const QModelIndex second = timeline->model()->index(3, 0);
    EXPECT_EQ(second.data().toString().toStdString(), "Launch 2: add<<<1, 4>>>");
    std::optional<run::Report> snapshot;
    QObject::connect(&driver.window->runner().client(), &worker::Client::snapshotReady, timeline,
                     [&](quint64, const run::Report &answer) { snapshot = answer; });
    ui::Docks::bringForward(panel);
    timeline->setCurrentIndex(second);
    ASSERT_TRUE(QTest::qWaitFor([&] { return snapshot.has_value(); }, 60'000));
    const run::Buffer &around = snapshot->buffers.at(0);
    EXPECT_EQ(around.view(around.before).format(0) + around.view(around.device).format(0), "13");

    exchange::writeLaunchAsLab(driver.path("second.cu").toStdString(), 1, report, *snapshot);
    driver.window->workspace().open(driver.path("second.cu"));
    const run::Report &lab = driver.run();
    EXPECT_EQ(lab.buffers.at(0).view(lab.buffers[0].device).format(0), "3");
}

} // namespace wg::test
