#include "core/run/Sweep.h"
#include "tests/support/Reports.h"
#include "tests/support/Widgets.h"
#include "ui/charts/ChartView.h"
#include "ui/charts/ErrorPanel.h"
#include "ui/charts/History.h"
#include "ui/charts/HistoryPanel.h"
#include "ui/charts/SweepPanel.h"
#include "ui/charts/TimingPanel.h"

#include <QSignalSpy>
#include <QSvgRenderer>
#include <QTemporaryDir>
#include <QTest>
#include <QTreeWidget>
#include <gtest/gtest.h>

#include <set>

namespace wg::test {
namespace {

using ui::ChartView;

constexpr QSize dockSize(1070, 200);

QStringList csvOf(ChartView *chart)
{
    const QTemporaryDir folder;
    QFile file(folder.filePath("chart.csv"));
    EXPECT_EQ(chart->exportTo(file.fileName()), "");
    EXPECT_TRUE(file.open(QIODevice::ReadOnly));
    return QString::fromUtf8(file.readAll()).split("\r\n", Qt::SkipEmptyParts);
}

run::Report timedReport(double kernel)
{
    run::Report report = makeReport({});
    report.device = {.name = "Card", .isGpu = true, .peakBytesPerSecond = 1e11};
    report.timings = {.upload = {3, 2, 4, 5},
                      .kernel = {kernel, kernel * 0.99, kernel * 1.1, 9},
                      .download = {1, 1, 1, 5},
                      .host = {40, 40, 40, 1},
                      .kernelBytes = 50'000'000};
    return report;
}

TEST(ErrorPanel, AClickOnAnOutlierSelectsItsCellInEachChart)
{
    ui::ErrorPanel panel;
    panel.setReport(
        makeReport({makeBuffer("fine", layoutOf("int", {4}), counting(), counting()),
                    makeBuffer("c", layoutOf("float", {300, 1000}), counting({{123'456, 7}}), counting())}));
    present(panel, dockSize);
    EXPECT_TRUE(visibleText(panel).contains("1 of 300,000 differ"));
    QSignalSpy selected(&panel, &ui::ErrorPanel::cellSelected);
    for (const char *name : {"Error by index", "Device against host", "ULP histogram"}) {
        auto *chart = widget<ChartView>(panel, name);
        ASSERT_TRUE(eventually([chart] { return !chart->targets().empty(); }));
        EXPECT_LT(chart->targets().size(), 500u);
        const auto outlier = std::ranges::find(chart->targets(), 123'456u, &ChartView::Target::id);
        ASSERT_NE(outlier, chart->targets().end()) << name;
        QTest::mouseClick(chart->viewport(), Qt::LeftButton, {}, chart->toPixel(outlier->point).toPoint());
        ASSERT_EQ(selected.size(), 1) << name;
        EXPECT_EQ(selected.takeFirst(), (QVariantList{"c", 123'456}));
    }
    EXPECT_EQ(unnamedWidgets(panel), "");

    auto *byIndex = widget<ChartView>(panel, "Error by index");
    EXPECT_TRUE(csvOf(byIndex).contains("123456,123449,\"wrong\""));
    QTest::keyClick(byIndex, Qt::Key_Plus);
    EXPECT_TRUE(eventually([byIndex] { return byIndex->targets().front().id > 70'000; }));

    panel.setReport(makeReport({makeBuffer("c", layoutOf("int", {4}), counting())}));
    EXPECT_TRUE(visibleText(panel).contains("Nothing was compared"));
}

TEST(ErrorPanel, TinyErrorsFillTheChart)
{
    ui::ErrorPanel panel;
    present(panel, dockSize);
    panel.setReport(makeReport({makeBuffer("d", layoutOf("double", {3}), counting({{1, 1 + 0x1p-52}}), counting())}));
    auto *chart = widget<ChartView>(panel, "Error by index");
    ASSERT_TRUE(eventually([chart] { return chart->targets().size() == 3; }));
    EXPECT_GT(chart->toPixel(chart->targets()[0].point).y() - chart->toPixel(chart->targets()[1].point).y(), 60);
}

TEST(TimingPanel, ShowsAllFourTimesWithSpeedUpAndBandwidth)
{
    ui::TimingPanel panel;
    present(panel, dockSize);
    panel.setReport(timedReport(1));
    auto *chart = widget<ChartView>(panel);
    EXPECT_EQ(csvOf(chart).mid(1), (QStringList{R"("Upload",3,2,4,5,"Card")", R"("Kernel",1,0.99,1.1,9,"Card")",
                                                R"("Download",1,1,1,5,"Card")", R"("Host",40,40,40,1,"Card")"}));
    for (const char *figure : {"\n40×\n", "\n8×\n", "\n50 GB/s\n", "50% of the peak of 100 GB/s"})
        EXPECT_TRUE(visibleText(panel).contains(figure)) << figure;
}

TEST(TimingPanel, NeverOffersTheCpuDevicesTimeAsASpeedUp)
{
    ui::TimingPanel panel;
    present(panel, dockSize);
    run::Report report = timedReport(1);
    report.device = {};
    panel.setReport(report);
    EXPECT_TRUE(widget<ChartView>(panel)->caption().contains("not a GPU's"));
    EXPECT_FALSE(visibleText(panel).contains("×"));
}

TEST(ChartView, ExportsPicturesAndSafeText)
{
    ui::TimingPanel panel;
    present(panel, dockSize);
    run::Report report = timedReport(1);
    report.device.name = "=1+\"<b>\"";
    panel.setReport(report);
    auto *chart = widget<ChartView>(panel);
    const QTemporaryDir folder;
    EXPECT_EQ(chart->exportTo(folder.filePath("a.png")) + chart->exportTo(folder.filePath("a.SVG")), "");
    const QImage picture(folder.filePath("a.png"));
    EXPECT_EQ(picture.size(), chart->size() * 2);
    EXPECT_EQ(picture.pixelColor((chart->toPixel({20, 0}) * 2).toPoint()), QColor(0xe69f00)) << "the host's bar";
    EXPECT_TRUE(QSvgRenderer(folder.filePath("a.SVG")).isValid());
    EXPECT_TRUE(csvOf(chart)[1].endsWith(R"(,"'=1+""<b>""")"));
    EXPECT_NE(chart->exportTo(folder.filePath("missing/a.png")), "");
}

TEST(HistoryPanel, ComparesWithThePinnedRunAndBringsBackItsSource)
{
    ui::HistoryPanel panel;
    present(panel, dockSize);
    panel.setFile("a.cu");
    panel.addRun("a.cu", "one\n  two\n", timedReport(8));
    panel.addRun("a.cu", "one\n  three\n", timedReport(4));
    panel.addRun("b.cu", "other", timedReport(1));
    panel.addRun("a.cu", "one\n  three\n", timedReport(4.02));
    panel.addRun("a.cu", "does not compile", {});
    auto *list = widget<QTreeWidget>(panel);
    ASSERT_EQ(list->topLevelItemCount(), 3);
    EXPECT_EQ(list->topLevelItem(0)->text(3), "no clear difference");
    EXPECT_EQ(list->topLevelItem(1)->text(3), "2× faster");
    EXPECT_EQ(list->topLevelItem(1)->text(4), "line 2: three");

    QTest::keyClick(widget<ChartView>(panel), Qt::Key_Right);
    clickButton(panel, "Pin as baseline");
    EXPECT_EQ(list->topLevelItem(0)->text(3), "1.99× faster");
    QSignalSpy restored(&panel, &ui::HistoryPanel::restoreRequested);
    clickButton(panel, "Bring back its source");
    EXPECT_EQ(restored.value(0).value(0), QByteArray("one\n  two\n"));
    panel.forgetFile("a.cu");
    EXPECT_EQ(list->topLevelItemCount(), 0);
    panel.setFile("b.cu");
    EXPECT_EQ(list->topLevelItemCount(), 1);
}

TEST(History, DropsOldRunsButNotTheBaseline)
{
    ui::History history;
    history.pin(1);
    for (size_t i = 0; i < ui::History::mostRuns + 5; ++i)
        history.add("text", i ? timedReport(1) : makeReport({}));
    EXPECT_EQ(history.runs().size(), ui::History::mostRuns);
    EXPECT_TRUE(history.baseline() && !history.find(2));
    EXPECT_EQ(history.verdict(history.runs().back()), "another device");
}

QString verdictOf(const run::Report &before, const run::Report &after)
{
    ui::History history;
    history.add("text", before);
    history.add("text", after);
    return history.verdict(history.runs().back());
}

TEST(History, ClaimsAGainOnlyWhereTheSpreadsLieApart)
{
    const auto verdict = [](run::Timing before, run::Timing after) {
        return verdictOf({.timings = {.kernel = before}}, {.timings = {.kernel = after}});
    };
    EXPECT_EQ(verdict({8, 7, 9, 5}, {4, 3, 6, 5}), "2× faster");
    EXPECT_EQ(verdict({4, 3, 6, 5}, {8, 7, 9, 5}), "2× slower");
    EXPECT_EQ(verdict({8, 7, 9, 5}, {4, 3, 7.5, 5}), "no clear difference");
    EXPECT_EQ(verdict({4, 3, 7.5, 5}, {8, 7, 9, 5}), "no clear difference");
    const QString times = ui::durationText(5.8) + " → " + ui::durationText(1);
    EXPECT_EQ(verdict({5.8, 5.8, 5.8, 1}, {1, 1, 1, 1}), times + ", each timed once");
    EXPECT_EQ(verdict({5.8, 5, 6, 9}, {1, 1, 1, 1}), times + ", one timed once");
}

TEST(History, NeverComparesWithAWrongOrUnfinishedRun)
{
    run::Report wrong = timedReport(1);
    wrong.buffers = {makeBuffer("c", layoutOf("int", {4}), counting({{1, 7}}), counting())};
    EXPECT_EQ(verdictOf(timedReport(8), wrong), "run 2 is wrong");
    EXPECT_EQ(verdictOf(wrong, timedReport(8)), "run 1 is wrong");
    run::Report stopped = timedReport(1);
    stopped.isStopped = true;
    EXPECT_EQ(verdictOf(timedReport(8), stopped), "run 2 did not finish");
}

TEST(SweepPanel, NeverRanksProblemSizes)
{
    ui::SweepPanel panel;
    present(panel, dockSize);
    EXPECT_TRUE(visibleText(panel).contains("A sweep times each value"));
    const auto point = [](std::vector<std::string> values, double time, uint64_t bytes) {
        return run::SweepPoint{
            std::move(values), run::Status::Pass, {.kernel = {time, time, time, 1}, .kernelBytes = bytes}};
    };
    run::SweepReport sweep{{"n", "block"},
                           4,
                           {point({"1000", "64"}, 2, 4064), point({"1000", "128"}, 1, 4032),
                            point({"9000", "64"}, 8, 36'564), point({"9000", "128"}, 9, 36'284)}};
    panel.setFinished(sweep);
    for (const char *axis : {"Against block", "Against n"}) {
        chooseEntry(panel, "Parameter along the axis", axis);
        EXPECT_TRUE(visibleText(panel).contains("Fastest: block = 128 for n = 1000; block = 64 for n = 9000")) << axis;
    }

    // Where the buffers do not tell which is the size, the axis decides.
    for (run::SweepPoint &each : sweep.points)
        each.timings.kernelBytes = 4000;
    panel.setFinished(sweep);
    EXPECT_TRUE(visibleText(panel).contains("Fastest: n = 1000 for block = 64;"));
    chooseEntry(panel, "Parameter along the axis", "Against block");
    EXPECT_TRUE(visibleText(panel).contains("Fastest: block = 128 for n = 1000;"));

    panel.setFinished({{"n"}, 2, {point({"1000"}, 1, 4000), point({"9000"}, 9, 36'000)}});
    EXPECT_FALSE(visibleText(panel).contains("Fastest"));
    panel.setFinished({{"block"}, 2, {point({"64"}, 2, 4000), point({"128"}, 1, 4000)}});
    EXPECT_TRUE(visibleText(panel).contains("Fastest: block = 128, in "));
    panel.setFinished({.parameters = {"steps"},
                       .pointCount = 2,
                       .points = {point({"1"}, 1, 4000), point({"9"}, 9, 4000)},
                       .sizes = {"steps"}});
    EXPECT_FALSE(visibleText(panel).contains("Fastest"));
}

TEST(SweepPanel, ShowsProgressAndNeverCallsAWrongPointFastest)
{
    ui::SweepPanel panel;
    present(panel, dockSize);
    QSignalSpy starts(&panel, &ui::SweepPanel::sweepRequested);
    QSignalSpy stops(&panel, &ui::SweepPanel::stopRequested);
    clickButton(panel, "Run sweep");
    EXPECT_EQ(starts.size(), 1);
    panel.setFinished({.diagnostics = {{.message = "There is no sweep line."}}});
    EXPECT_TRUE(visibleText(panel).contains("There is no sweep line."));

    run::SweepReport sweep{{"block", "n"}, 6};
    panel.setProgress(sweep);
    sweep.points = {{{"32", "10"}, run::Status::Pass, timedReport(2).timings},
                    {{"32", "1000"}, run::Status::Pass, timedReport(200).timings},
                    {{"64", "10"}, run::Status::Wrong, timedReport(1).timings, "3 differ"},
                    {{"2048", "10"}, run::Status::Error, {}, "too many threads"}};
    panel.setProgress(sweep);
    EXPECT_TRUE(
        visibleText(panel).contains("4 of 6 done   ·   Fastest: block = 32 for n = 10; block = 32 for n = 1000 "));
    clickButton(panel, "Stop");
    EXPECT_EQ(stops.size(), 1);
    panel.setBusy(false);
    EXPECT_TRUE(visibleText(panel).contains("Stopped after 4 of 6"));

    auto *chart = widget<ChartView>(panel);
    EXPECT_EQ(chart->targets().back().point.x(), 2);
    chooseEntry(panel, "Parameter along the axis", "Against n");
    EXPECT_EQ(chart->targets().back().point.x(), 1);
    EXPECT_EQ(csvOf(chart).back(), R"(2048,10,"could not run",,,,,"too many threads")");
}

TEST(SweepPanel, ALongOneIsNotRedrawnForEachPointAndLosesNone)
{
    ui::SweepPanel panel;
    panel.show();
    run::SweepReport sweep;
    sweep.parameters = {"n"};
    sweep.pointCount = 500;
    const auto *chart = widget<ChartView>(panel);
    std::set<size_t> drawn;
    for (int n = 0; n < 200; ++n) {
        sweep.points.push_back({{std::to_string(n)}, run::Status::Pass, timedReport(1).timings});
        panel.setProgress(sweep);
        drawn.insert(chart->targets().size());
    }
    EXPECT_LT(drawn.size(), 80U);
    EXPECT_GT(*drawn.rbegin(), 185U);
    panel.setBusy(false);
    EXPECT_EQ(chart->targets().size(), 200U);
}

} // namespace
} // namespace wg::test
