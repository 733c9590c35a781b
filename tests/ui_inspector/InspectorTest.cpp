#include "core/buffer/DataFile.h"
#include "tests/support/Reports.h"
#include "tests/support/Widgets.h"
#include "ui/inspector/Blocks.h"
#include "ui/inspector/GridView.h"
#include "ui/inspector/Pane.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QScrollBar>
#include <QSignalSpy>
#include <QSlider>
#include <QSpinBox>
#include <QSplitter>
#include <QTableView>
#include <QTemporaryDir>
#include <QTest>
#include <QToolButton>
#include <gtest/gtest.h>

namespace wg::test {
namespace {

using ui::InspectorPanel;

class Inspector : public testing::Test
{
protected:
    void SetUp() override { present(panel, {480, 430}); }

    void show(const run::Report &report)
    {
        panel.setReport(report);
        const auto isShown = [&] {
            return view() && view()->plane().buffer().device == report.findBuffer(pane()->bufferName())->device;
        };
        ASSERT_TRUE(eventually(isShown));
        QCoreApplication::processEvents();
    }
    void show(const run::Buffer &buffer) { show(makeReport({buffer})); }
    ui::Pane *pane(int index = 0) const { return static_cast<ui::Pane *>(widget<QSplitter>(panel)->widget(index)); }
    ui::PlaneView *view(int index = 0) const { return pane(index)->view(); }
    ui::GridView *grid(int index = 0) const { return qobject_cast<ui::GridView *>(view(index)); }
    QTableView *table() const { return widget<QTableView>(panel); }
    QString tableText(int row, int column) const { return table()->model()->index(row, column).data().toString(); }
    bool says(const char *text) const { return visibleText(panel).contains(text); }
    void press(QKeyCombination key) const
    {
        view()->setFocus();
        QTest::keyClick(QApplication::focusWidget(), key.key(), key.keyboardModifiers());
    }
    void goTo(const QString &index) const
    {
        press(Qt::CTRL | Qt::Key_G);
        QTest::keyClicks(QApplication::focusWidget(), index);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
    }
    void trigger(const QString &text) const
    {
        for (QAction *action : panel.findChildren<QAction *>()) {
            if (action->text().remove('&').startsWith(text))
                return action->trigger();
        }
        FAIL() << "no action " << text.toStdString();
    }
    int pixelsOf(QColor color) const
    {
        const QImage picture = view()->grab().toImage();
        const auto *pixels = reinterpret_cast<const QRgb *>(picture.constBits());
        return int(std::count(pixels, pixels + picture.width() * picture.height(), color.rgb()));
    }

    InspectorPanel panel;
    QSignalSpy selected{&panel, &InspectorPanel::cellSelected};
    const run::Buffer product =
        makeBuffer("product", layoutOf("float", {400}), counting({{17, 99}, {399, {}}}), counting());
    const run::Buffer input = makeBuffer("a", layoutOf("int", {20, 30}), counting());
};

TEST_F(Inspector, OpensOnTheDifferenceOfTheWrongBufferAndAClickNamesTheCell)
{
    EXPECT_TRUE(says("No buffers yet"));
    show(makeReport({input, product}));
    EXPECT_EQ(view()->plane().source(), cells::Source::Difference);
    EXPECT_TRUE(says("float product[400]  ·  2 of 400 differ"));

    QTest::mouseClick(grid(), Qt::LeftButton, {}, grid()->rectOf(17).center().toPoint());
    EXPECT_EQ(selected.value(0), (QVariantList{"product", 17}));
    EXPECT_TRUE(says("product[17]  ·  device 99  ·  host 17  ·  wrong by 82"));
    QSignalSpy activated(&panel, &InspectorPanel::cellActivated);
    press(Qt::Key_Return);
    EXPECT_EQ(activated.size(), 1);
    EXPECT_EQ(unnamedWidgets(panel), "");

    panel.clear();
    EXPECT_TRUE(says("No buffers yet"));
    EXPECT_EQ(product.device.use_count(), 1) << "nothing keeps the bytes";
}

TEST_F(Inspector, TheTableShowsEachSourceAndNotation)
{
    new QAbstractItemModelTester(table()->model(), QAbstractItemModelTester::FailureReportingMode::Fatal, &panel);
    show(makeBuffer("b", layoutOf("float", {2, 2}), counting({{1, 1.5}, {3, {}}}), counting()));
    clickButton(panel, "Table");
    EXPECT_EQ(tableText(0, 1), "0.5");
    chooseEntry(panel, "Values", "Host");
    EXPECT_EQ(tableText(0, 1), "1");
    chooseEntry(panel, "Values", "Device");
    EXPECT_EQ(tableText(0, 1), "1.5");
    EXPECT_EQ(tableText(1, 1), "unset");
    trigger("Hexadecimal");
    EXPECT_EQ(tableText(0, 1).toLower(), "0x3fc00000");
    trigger("Bits");
    EXPECT_TRUE(tableText(0, 1).remove(' ').contains("001111111100000"));
    EXPECT_THROW(chooseEntry(panel, "Values", "Changes"), std::runtime_error) << "there is no previous run";
}

TEST_F(Inspector, OneBadCellAmongMillionsIsVisibleAndCanBeClicked)
{
    constexpr uint64_t nan = 1'234'567;
    show(makeBuffer("b", layoutOf("float", {1500, 1500}), counting({{nan, NAN}, {2'000'000, 5}}), counting()));
    for (const char *kind : {"Heat map", "Image", "Line plot"}) {
        clickButton(panel, kind);
        ASSERT_TRUE(eventually([&] { return view()->accessibleName() == kind; }));
        EXPECT_GT(pixelsOf(ui::markColor(cells::NotANumber)), 20) << kind;
        EXPECT_GT(pixelsOf(ui::markColor(cells::Mismatch)), 8) << kind;
    }
    clickButton(panel, "Heat map");
    QTest::mouseClick(grid(), Qt::LeftButton, {}, grid()->rectOf(nan).center().toPoint() + QPoint(3, 2));
    EXPECT_EQ(selected.value(0).value(1).toULongLong(), nan);
    clickButton(panel, "1 NaN");
    EXPECT_LT(pixelsOf(ui::markColor(cells::NotANumber)), 5) << "the legend hides the mark";
}

TEST_F(Inspector, GoesToMismatchesAndIndicesInOtherSlices)
{
    show(
        makeReport({input, makeBuffer("cube", layoutOf("int", {6, 7, 8}), counting({{60, 0}, {300, 0}}), counting())}));
    auto *slice = widget<QSpinBox>(panel, "Slice along dimension 1");
    EXPECT_EQ(slice->value(), 1) << "it opens at the first mistake";
    for (const char *cell : {"cube[1][0][4]", "cube[5][2][4]", "cube[1][0][4]"}) {
        clickButton(panel, "Next mismatch");
        EXPECT_TRUE(says(cell)) << cell;
    }
    clickButton(panel, "Previous mismatch");
    EXPECT_EQ(slice->value(), 5);

    for (const auto &[typed, answer] : {std::pair("2, 3, 4", "cube[2][3][4]"),
                                        {" [0][1] [2]", "cube[0][1][2]"},
                                        {"335", "cube[5][6][7]"},
                                        {"336", "336 is past the end of cube: the last is 335"},
                                        {"1 2", "Type an index"},
                                        {"-1", "Type an index"},
                                        {"a[3][5]", "device 95"}}) {
        goTo(typed);
        EXPECT_TRUE(says(answer)) << typed;
    }
}

TEST_F(Inspector, ShowsStructsByField)
{
    const buffer::ElementType type{
        "Body", 16, {{"id", buffer::Scalar::I16, 0}, {"mass", buffer::Scalar::F64, 8}}, true};
    show(makeBuffer("bodies", {type, {10}}, counting({{7, 0.25}}), counting()));
    clickButton(panel, "Table");
    EXPECT_EQ(table()->model()->headerData(1, Qt::Horizontal), ".mass");
    chooseEntry(panel, "Field", ".id");
    panel.showCell("bodies", 3);
    EXPECT_TRUE(says("bodies[3].mass  ·  device 0.25")) << "the wrong field comes into view";
    EXPECT_TRUE(selected.empty());
}

TEST_F(Inspector, ATrailingDimensionOfThreeIsAColourImage)
{
    show(makeBuffer("photo", layoutOf("unsigned char", {8, 9, 3}), [](uint64_t i) { return i % 3 * 100 + 10; }));
    clickButton(panel, "Image");
    EXPECT_EQ(grid()->grab().toImage().pixelColor(grid()->rectOf(30).center().toPoint()), QColor(10, 110, 210));
}

TEST_F(Inspector, RowsOfColourBytesOpenAsAnImage)
{
    show(makeReport({makeBuffer("photo", layoutOf("uchar4", {8, 8}), counting()), input}));
    for (const char *name : {"photo", "a", "photo"}) {
        chooseEntry(panel, "Buffer", name);
        EXPECT_EQ(view()->accessibleName(), name[0] == 'p' ? "Image" : "Heat map");
    }
    clickButton(panel, "Table");
    show(makeBuffer("photo", layoutOf("uchar3", {8, 8}), counting()));
    EXPECT_EQ(widget<QTableView>(panel)->isVisible(), true) << "the user's choice stands";
}

TEST_F(Inspector, TheLegendCountsEachCellOnce)
{
    show(makeBuffer("c", layoutOf("float", {40}), counting({{1, 99}, {2, NAN}, {3, INFINITY}, {4, {}}}), counting()));
    EXPECT_TRUE(says("4 of 40 differ"));
    QStringList entries;
    for (const QToolButton *button : panel.findChildren<QToolButton *>()) {
        if (button->isVisible() && button->text().front().isDigit())
            entries << button->text();
    }
    EXPECT_EQ(entries.join(", "), "1 wrong, 1 never written, 1 infinite, 1 NaN");
}

TEST_F(Inspector, ASelectionHasStatisticsAndCopiesAsText)
{
    show(input);
    for (const char *kind : {"Heat map", "Table"}) {
        clickButton(panel, kind);
        goTo("1, 1");
        press(Qt::SHIFT | Qt::Key_Right);
        press(Qt::SHIFT | Qt::Key_Down);
        EXPECT_TRUE(says("Count 4  ·  min 31  ·  max 62  ·  mean 46.5")) << kind << visibleText(panel).toStdString();
        QGuiApplication::clipboard()->clear();
        press(Qt::CTRL | Qt::Key_C);
        EXPECT_EQ(QGuiApplication::clipboard()->text(), "31\t32\n61\t62") << kind;
    }
}

TEST_F(Inspector, KeepsItsPlaceAcrossRunsAndShowsWhatChanged)
{
    show(makeReport({product, input}));
    goTo("a[15][25]");
    press(Qt::Key_Plus);
    const QRectF place = grid()->rectOf(475);
    const run::Report next = makeReport({product, makeBuffer("a", input.layout, counting({{475, 7}}))});
    show(next);
    show(next);
    EXPECT_EQ(grid()->rectOf(475), place);
    EXPECT_TRUE(says("a[15][25]  ·  device 7  ·  was 475 last run"));
    chooseEntry(panel, "Values", "Changes");
    EXPECT_EQ(view()->content().overview->counts().of(cells::Changed), 1u);

    panel.setReport({});
    EXPECT_TRUE(says("device 7")) << "a run that fails to compile leaves the picture";
    show(makeBuffer("a", layoutOf("int", {3}), counting()));
    EXPECT_TRUE(says("int a[3]"));
}

TEST_F(Inspector, TwoViewsZoomTogether)
{
    show(makeReport({input, product}));
    chooseEntry(panel, "Values", "Device");
    clickButton(panel, "Two views side by side");
    QCoreApplication::processEvents();
    EXPECT_EQ(view(1)->plane().source(), cells::Source::Host);
    press(Qt::Key_Tab);
    EXPECT_TRUE(pane(1)->isAncestorOf(QApplication::focusWidget())) << "Tab goes on to the second pane";
    goTo("200");
    press(Qt::Key_Plus);
    press(Qt::Key_Plus);
    EXPECT_FALSE(grid(1)->camera().fits());
    EXPECT_EQ(grid(1)->camera().scale(), grid(0)->camera().scale());
    EXPECT_EQ(view(1)->current(), 200u);
    trigger("Link the two views");
    press(Qt::Key_0);
    EXPECT_FALSE(grid(1)->camera().fits());
    trigger("Link the two views");
    clickButton(panel, "Two views side by side");
    EXPECT_EQ(panel.findChildren<ui::Pane *>().size(), 1);
    press(Qt::Key_Plus);
    clickButton(panel, "Two views side by side");
    EXPECT_FALSE(grid(0)->camera().fits() || grid(1)->camera().fits()) << "the new view follows the old";
}

TEST_F(Inspector, FindingsAndHighlightsAreOnTheirCells)
{
    run::Report report = makeReport({input, product});
    show(report);
    report.findings = {{.kind = FindingKind::Race,
                        .line = 12,
                        .buffer = "a",
                        .index = 40,
                        .message = "They <b>race</b>.",
                        .cells = {41, 600, 601}}};
    show(report);
    panel.showFinding(report.findings[0]);
    EXPECT_TRUE(says("a[1][10]") && says("Line 12: They <b>race</b>."));
    panel.setHighlights({{"a", {9, 3}}, {"product", {5}}});
    using Kind = ui::Spot::Kind;
    EXPECT_EQ(view()->spots(),
              (std::vector<ui::Spot>{{3}, {9}, {40, Kind::Finding}, {41, Kind::Finding}, {599, Kind::Finding}}));
    EXPECT_GT(pixelsOf(0xf5b800), 40);

    EXPECT_TRUE(says("product: 1 read")) << "a lit buffer that is not in view gets a preview";
    QCoreApplication::processEvents();
    auto *preview = widget<ui::GridView>(panel, "Preview");
    EXPECT_EQ(preview->spots(), std::vector<ui::Spot>{{5}});
    QTest::mouseClick(preview, Qt::LeftButton, {}, preview->rectOf(5).center().toPoint());
    EXPECT_EQ(selected.value(0), (QVariantList{"product", 5}));
    EXPECT_TRUE(says("product[5]") && says("a: 2 read"));
    panel.setHighlights({});
    EXPECT_FALSE(preview->isVisible());
}

TEST_F(Inspector, TheSliderShowsTheBuffersAfterEachLaunch)
{
    run::Report report = makeReport({product});
    report.launchCount = 10;
    show(report);
    goTo("17");
    QSignalSpy requests(&panel, &InspectorPanel::snapshotRequested);
    auto *slider = widget<QSlider>(panel);
    QTest::keyClick(slider, Qt::Key_Left);
    ASSERT_EQ(requests.value(0), QVariantList{9});
    const run::Report earlier = makeReport({makeBuffer("product", product.layout, counting({{17, -4}}))});
    panel.setSnapshot(9, earlier);
    EXPECT_TRUE(says("After 9 of 10 launches\n") && says("device -4"));
    QTest::keyClick(slider, Qt::Key_End);
    panel.setSnapshot(9, earlier);
    EXPECT_TRUE(says("device 99"));
    EXPECT_EQ(view()->plane().source(), cells::Source::Difference);
}

TEST_F(Inspector, TheTableTakesTheFocusByClickAndByTab)
{
    show(makeBuffer("b", layoutOf("float", {2, 2}), counting()));
    clickButton(panel, "Table");
    EXPECT_EQ(table()->focusPolicy(), Qt::StrongFocus);
}

TEST_F(Inspector, AVeryLongTableTurnsItsPages)
{
    show(makeBuffer("tall", layoutOf("int", {200'000, 2}), counting()));
    clickButton(panel, "Table");
    goTo("150000, 1");
    EXPECT_EQ(table()->currentIndex().data(), "300001");
    EXPECT_TRUE(table()->viewport()->rect().contains(table()->visualRect(table()->currentIndex())));
    const auto lastRow = [&] { return table()->model()->headerData(table()->model()->rowCount() - 1, Qt::Vertical); };
    EXPECT_NE(lastRow(), "199999");
    table()->verticalScrollBar()->triggerAction(QAbstractSlider::SliderToMaximum);
    EXPECT_TRUE(eventually([&] { return lastRow() == "199999"; }));
}

TEST_F(Inspector, EveryViewDrawsOddBuffers)
{
    run::Buffer faulted = input;
    faulted.device = nullptr;
    const auto always = [](std::optional<double> value) { return [value](uint64_t) { return value; }; };
    trigger("Blue and orange");
    for (const run::Buffer &buffer :
         {faulted, makeBuffer("one", layoutOf("bool", {1}), always(1), always(0)),
          makeBuffer("nan", layoutOf("half", {3, 1}), always(NAN), always(1)),
          makeBuffer("unset", layoutOf("float3", {2, 2, 2, 2}), always({})),
          makeBuffer("wide", layoutOf("double", {1, 9000}), counting({{0, -1.7e308}, {1, 1.7e308}}),
                     counting({{0, 1.7e308}})),
          makeBuffer("tiny", layoutOf("double", {9000, 1}), [](uint64_t i) { return double(i) * 5e-324; })}) {
        show(buffer);
        trigger("kernel, line 5");
        for (const char *kind : {"Table", "Heat map", "Image", "Line plot", "Histogram"}) {
            clickButton(panel, kind);
            panel.goToMismatch(1);
            for (const Qt::Key key : {Qt::Key_End, Qt::Key_Plus, Qt::Key_Left, Qt::Key_0})
                press(key);
            QTest::mouseClick(view(), Qt::LeftButton);
            EXPECT_LT(pixelsOf(Qt::white), view()->width() * view()->height()) << buffer.name << " " << kind;
        }
    }
}

TEST_F(Inspector, ExportsTheBuffer)
{
    const QTemporaryDir folder;
    show(input);
    trigger("Export buffer");
    auto *dialog = widget<QFileDialog>(panel);
    widget<QLineEdit>(*dialog, "fileNameEdit")->setText(folder.filePath("out"));
    static_cast<QDialog *>(dialog)->accept();
    ASSERT_TRUE(eventually([&] { return says("Wrote"); }));
    EXPECT_EQ(buffer::suggestLayout(folder.filePath("out.npy").toStdString()), input.layout);
}

TEST_F(Inspector, TellsTheOutcomeOfEachOfTwoExportsAtOnce)
{
    const QTemporaryDir folder;
    show(input);
    trigger("Export buffer");
    auto *dialog = widget<QFileDialog>(panel);
    emit dialog->fileSelected(folder.filePath("missing/first.npy"));
    emit dialog->fileSelected(folder.filePath("second.npy"));
    dialog->close();
    ASSERT_TRUE(eventually([&] { return !ui::Job::isAnyRunning(); }));
    EXPECT_TRUE(says("first.npy") && says("Wrote") && !says("Writing")) << visibleText(panel).toStdString();
}

TEST(Blocks, BoundariesFollowTheLaunch)
{
    const auto subject =
        std::make_shared<cells::Subject>(cells::Subject{makeBuffer("b", layoutOf("int", {4, 6}), counting())});
    const cells::Plane plane(subject, cells::Source::Device, {0, 1});
    EXPECT_EQ(ui::blockBoundaries(plane, {"k", {2, 2}, {4, 3}}, {0, 0, 6, 4}, {1, 1}),
              (QList<QLineF>{{0, 0, 0, 4}, {4, 0, 4, 4}, {0, 0, 6, 0}, {0, 3, 6, 3}}));
    const QList<QLineF> steps = ui::blockBoundaries(plane, {"k", {2}, {16}}, {0, 0, 6, 4}, {1, 1});
    for (const QLineF &line : {QLineF(4, 2, 4, 3), QLineF(4, 2, 6, 2), QLineF(0, 3, 4, 3)})
        EXPECT_TRUE(steps.contains(line));
}

TEST(Blocks, AFlatMatrixIsWrappedAsItsLaunchSuggests)
{
    EXPECT_EQ(ui::naturalRowLength(400, {}), 32u);
    EXPECT_EQ(ui::naturalRowLength(100 * 100, {{"k", {7, 7}, {16, 16}}}), 100u);
    EXPECT_EQ(ui::naturalRowLength(637 * 211, {{"k", {40, 14}, {16, 16}}}), 637u);
}

} // namespace
} // namespace wg::test
