#include "tests/window/Driver.h"
#include "tests/window/Labs.h"

#include "tests/support/System.h"
#include "tests/support/Waiting.h"
#include "ui/charts/ErrorPanel.h"
#include "ui/charts/SweepPanel.h"
#include "ui/charts/TimingPanel.h"
#include "ui/common/Theme.h"
#include "ui/device/DevicePanel.h"
#include "ui/editor/PtxPane.h"
#include "ui/inspector/InspectorPanel.h"
#include "ui/inspector/Pane.h"
#include "ui/launch/LaunchPanel.h"
#include "ui/output/OutputPane.h"
#include "ui/problems/ProblemList.h"

#include <QAction>
#include <QApplication>
#include <QDir>
#include <QDockWidget>
#include <QInputDialog>
#include <QLabel>
#include <QMenu>
#include <QPlainTextEdit>
#include <QTabBar>
#include <QTest>
#include <gtest/gtest.h>

#include <csignal>

namespace wg::test {
namespace {

using run::Status;
using ui::Docks;
using ui::Editor;
using Tone = ui::Verdict::Tone;

class Window : public testing::Test, public Driver
{
protected:
    void startOnCpu(const QByteArray &source)
    {
        startWith(source);
        ASSERT_TRUE(chooseDevice(false));
    }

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

TEST_F(Window, OpensOnALabThatPassesWithAHostTime)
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

TEST_F(Window, AMistypedNameIsMarkedUnderItAndTheListJumpsThere)
{
    startWith(multiplyLab);
    retype("b[at]", "b[i]");
    ASSERT_TRUE(eventually([this] { return !problems().empty(); }));
    const long name = long(text().rfind("i]"));
    EXPECT_PRED2(says, editor().annotation(11), "\"i\" is undefined");
    EXPECT_TRUE(editor().markersAtLine(11) & 1U << Editor::ErrorMarker);
    EXPECT_TRUE(editor().send(Editor::SCI_INDICATORVALUEAT, Editor::ErrorSquiggle, name));
    EXPECT_FALSE(editor().send(Editor::SCI_INDICATORVALUEAT, Editor::ErrorSquiggle, name - 1));

    editor().goTo(1);
    press(Qt::Key_F8);
    EXPECT_EQ(editor().caret(), name);
    EXPECT_EQ(run().status(), Status::Error);
    EXPECT_EQ(problems().size(), 1U);

    retype("b[i];", "b[at];");
    ASSERT_TRUE(eventually([this] { return problems().empty(); }));
    EXPECT_EQ(editor().annotation(11), "");
}

TEST_F(Window, AMismatchLeadsToItsCell)
{
    startWith(changed(multiplyLab, "at < n", "at < n - 16"));
    EXPECT_EQ(run().status(), Status::Wrong);
    EXPECT_EQ(verdict().tone, Tone::Bad);
    ASSERT_EQ(problems().size(), 1U);
    EXPECT_PRED2(says, problems()[0].message, "16 of 400 elements. The first is product[384], which was never written");
    EXPECT_FALSE(problems()[0].notes.isEmpty()) << "the pattern";
    press(Qt::Key_F8);
    EXPECT_TRUE(eventually([this] { return says(visibleText(*window->panels().inspector), "product[384]"); }));
}

TEST_F(Window, ARaceIsShownAtBothLinesAndFollowsEdits)
{
    startWith(R"(//@ buffer int out[64]
//@ launch reverse<<<1, 64>>>(out)
__global__ void reverse(int *out)
{
    __shared__ int tile[64];
    tile[threadIdx.x] = threadIdx.x;
    out[threadIdx.x] = tile[63 - threadIdx.x];
}
)");
    run();
    EXPECT_PRED2(says, verdict().text, "race");
    for (const int line : {5, 6})
        EXPECT_NE(editor().annotation(line), "") << line;

    editor().goTo(7);
    typeInto(&editor(), "__syncthreads();\n");
    ASSERT_TRUE(waitForCompile());
    EXPECT_TRUE(problems().at(0).isStale);
    EXPECT_EQ(editor().annotation(6), "");
    EXPECT_NE(editor().annotation(7), "");
    EXPECT_PRED2(says, verdict().text, "Before your edits");
    EXPECT_EQ(run().status(), Status::Ran);
    EXPECT_TRUE(problems().empty());
}

TEST_F(Window, StopEndsAnEndlessKernel)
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

TEST_F(Window, FindingsShowWhileTheLaunchIsStillGoing)
{
    startEndlessRun();
    emit window->runner().client().earlyFindings({{.kind = FindingKind::Race, .line = 6, .message = "Two threads"}});
    EXPECT_PRED2(says, editor().annotation(5), "Two threads");
    EXPECT_EQ(verdict().tone, Tone::Busy);
}

TEST_F(Window, ClosingAFileStopsItsRun)
{
    startEndlessRun();
    press(Qt::CTRL | Qt::Key_W);
    EXPECT_TRUE(eventually([this] { return !isBusy(); }));
    EXPECT_EQ(verdict().text, "No file is open");
}

#ifdef Q_OS_LINUX
TEST_F(Window, AKilledWorkerCostsOneRun)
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

TEST_F(Window, RunOnEditLeavesHostCodeAlone)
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

TEST_F(Window, AHeadersErrorOpensItAndRunWaitsForItToBeSaved)
{
    write("times.cuh", "__device__ float times(float x, float y)\n{\n    return x * z;\n}\n");
    startWith("#include \"times.cuh\"\n" + changed(multiplyLab, "a[at] * b[at]", "times(a[at], b[at])"));
    ASSERT_TRUE(eventually([this] { return !problems().empty(); }));
    press(Qt::Key_F8);
    EXPECT_EQ(page().document().name(), "times.cuh");
    EXPECT_EQ(editor().currentLine(), 3);
    EXPECT_PRED2(says, editor().annotation(2), "\"z\" is undefined");

    retype("z", "w");
    ASSERT_TRUE(eventually([this] { return says(editor().annotation(2), "\"w\" is undefined"); })) << "unsaved";
    retype("* w", "* y");
    ASSERT_TRUE(eventually([this] { return problems().empty(); }));
    press(Qt::Key_F5);
    click("Save and run");
    ASSERT_TRUE(eventually([this] { return verdict().tone == Tone::Good; }));
    EXPECT_TRUE(eventually([this] { return editor().annotation(2).isEmpty(); }));
}

TEST_F(Window, PtxAndSourceAreLinkedBothWays)
{
    startWith(multiplyLab);
    ASSERT_TRUE(waitForCompile());
    editor().goTo(12);
    QCoreApplication::processEvents();
    auto *ptx = widget<ui::CodeView>(*window->panels().ptx);
    const auto rowOf = [ptx](const char *part) { return int(ptx->lineOf(long(ptx->allText().find(part)))); };
    EXPECT_TRUE(eventually([&] { return ptx->markersAtLine(rowOf("mul.f32")) != 0; }));
    EXPECT_FALSE(ptx->markersAtLine(rowOf("%tid.x")));

    Docks::enter(window->panels().ptx);
    ptx->setCursorPosition(rowOf("%tid.x"), 0);
    EXPECT_TRUE(eventually([this] { return editor().markersAtLine(9) == 1U << Editor::LinkedLineMarker; }));
}

TEST_F(Window, StalePtxSaysSoAndLinksNoLines)
{
    startWith(multiplyLab);
    ASSERT_TRUE(waitForCompile());
    ui::PtxPane *pane = window->panels().ptx;
    Docks::enter(pane);
    auto *ptx = widget<ui::CodeView>(*pane);
    const auto rowOf = [ptx](const char *part) { return int(ptx->lineOf(long(ptx->allText().find(part)))); };
    const auto isLit = [](const ui::CodeView &view) {
        return view.markerFindNext(0, 1U << Editor::LinkedLineMarker) >= 0;
    };
    ptx->setCursorPosition(rowOf("mul.f32"), 0);
    ASSERT_TRUE(eventually([&] { return isLit(editor()); }));
    EXPECT_FALSE(says(visibleText(*pane), "Stale"));

    page().document().setText("\n\nbroken\n" + multiplyLab);
    EXPECT_FALSE(isLit(*ptx));
    ASSERT_TRUE(eventually([pane] { return says(visibleText(*pane), "Stale"); }));
    ptx->setCursorPosition(rowOf("%tid.x"), 0);
    pause(100); // The view reports its caret when it next paints.
    EXPECT_FALSE(isLit(editor()));
    EXPECT_FALSE(isLit(*ptx));

    page().document().setText("\n\n\n" + multiplyLab);
    ASSERT_TRUE(eventually([this] { return page().isCompiled(); }));
    EXPECT_FALSE(says(visibleText(*pane), "Stale"));
    ptx->setCursorPosition(rowOf("%tid.x"), 1);
    EXPECT_TRUE(eventually([this] { return editor().markersAtLine(12) == 1U << Editor::LinkedLineMarker; }));
}

TEST_F(Window, AHeadersErrorMarksTheIncludeThatLeadsToIt)
{
    write("fine.cuh", "#pragma once\n");
    write("outer.cuh", "#include \"inner.cuh\"\n");
    write("inner.cuh", "\n__device__ int one() { return z; }\n");
    startWith("#include \"fine.cuh\"\n// #include \"inner.cuh\"\n#include \"outer.cuh\"\n" + multiplyLab);
    ASSERT_TRUE(eventually([this] { return !problems().empty(); }));
    EXPECT_EQ(problems().size(), 1U);
    EXPECT_EQ(editor().markerFindNext(0, 1U << Editor::ErrorMarker), 2);
    EXPECT_TRUE(editor().send(Editor::SCI_INDICATORVALUEAT, Editor::ErrorSquiggle, long(text().find("outer"))));
    EXPECT_PRED2(says, editor().annotation(2), "inner.cuh, line 2");

    write("inner.cuh", "\n");
    EXPECT_TRUE(eventually([this] { return editor().markersAtLine(2) == 0; }));
}

TEST_F(Window, OpenFilesComeBackWithoutACleanClose)
{
    start({write("one.cu", multiplyLab), write("two.cu", doublingLab)});
    window->open({write("three.cu", multiplyLab), path("one.cu")});
    press(Qt::CTRL | Qt::Key_W);
    window->open({path("three.cu")});
    // A copy of the file while the window lives is what a kill would leave.
    ASSERT_TRUE(eventually([this] {
        return QFile::exists(path("storage/settings.ini")) &&
               read("storage/settings.ini").contains("currentFile=" + path("three.cu").toUtf8());
    }));
    const QByteArray stored = read("storage/settings.ini");
    window.reset();
    write("storage/settings.ini", stored);

    start();
    ASSERT_EQ(window->workspace().pages().size(), 2);
    EXPECT_EQ(page().document().name(), "three.cu");
    EXPECT_EQ(window->workspace().pages()[0]->document().name(), "two.cu");
}

TEST_F(Window, EachTabKeepsItsOwnResults)
{
    startWith(changed(multiplyLab, "    if (at", "    if (at == 7) printf(\"<b>%d\\n\", at);\n    if (at"));
    run();
    const auto *output = widget<QPlainTextEdit>(*window->panels().output);
    EXPECT_TRUE(eventually([output] { return Docks::isInFront(output); }));
    press(Qt::CTRL | Qt::Key_N);
    EXPECT_EQ(output->toPlainText(), "");
    EXPECT_EQ(run().status(), Status::Pass);
    press(Qt::CTRL | Qt::Key_PageUp);
    EXPECT_EQ(output->toPlainText(), "<b>7\n");
    EXPECT_PRED2(says, verdict().text, "product matches");
}

TEST_F(Window, FilesLayoutAndLookComeBack)
{
    start({write("one.cu", multiplyLab), write("two.cu", doublingLab)});
    window->open({path("one.cu")});
    editor().goTo(10);
    press(Qt::CTRL | Qt::Key_Equal);
    EXPECT_NE(editor().wrapMode(), Editor::WrapNone);
    window->findChild<QAction *>("wrap")->trigger();
    ui::Theme::instance().apply(ui::Theme::Mode::Dark);
    window->findChild<QDockWidget *>("launch")->close();
    ASSERT_TRUE(window->close());
    ui::Theme::instance().apply(ui::Theme::Mode::Light);

    window = std::make_unique<ui::MainWindow>(path("storage"));
    window->start({});
    window->show();
    EXPECT_EQ(window->workspace().pages().size(), 2);
    EXPECT_EQ(page().document().name(), "one.cu");
    EXPECT_EQ(editor().currentLine(), 10);
    EXPECT_EQ(editor().send(Editor::SCI_GETZOOM), 1);
    EXPECT_EQ(editor().wrapMode(), Editor::WrapNone);
    EXPECT_TRUE(ui::Theme::instance().isDark());
    EXPECT_TRUE(window->findChild<QDockWidget *>("launch")->isHidden());
    EXPECT_EQ(window->recentFiles(), (QStringList{path("two.cu"), path("one.cu")}));
}

TEST_F(Window, ADraggedPanelAndViewOptionsAreStoredWithoutACleanClose)
{
    startWith(multiplyLab);
    run();
    click("Line plot");
    click("Two views side by side");
    window->addDockWidget(Qt::RightDockWidgetArea, window->findChild<QDockWidget *>("launch"));
    ASSERT_TRUE(eventually([this] { return read("storage/settings.ini").contains("isSplit=true"); }));

    window.reset();
    window = std::make_unique<ui::MainWindow>(path("storage"));
    window->start({});
    present(*window, {1366, 768});
    EXPECT_EQ(window->dockWidgetArea(window->findChild<QDockWidget *>("launch")), Qt::RightDockWidgetArea);
    run();
    const auto panes = window->panels().inspector->findChildren<ui::Pane *>();
    ASSERT_EQ(panes.size(), 2);
    EXPECT_EQ(panes[0]->view()->accessibleName(), "Line plot");
    EXPECT_NE(panes[0]->view()->plane().source(), panes[1]->view()->plane().source());
}

TEST_F(Window, EachTabKeepsItsPlaceInTheBuffers)
{
    start({write("one.cu", doublingLab), write("two.cu", multiplyLab)});
    run();
    const auto *pane = widget<ui::Pane>(*window->panels().inspector);
    window->panels().inspector->showCell("b", 300);
    pane->view()->zoom(4);
    const ui::Place place = pane->view()->place();
    press(Qt::CTRL | Qt::Key_PageUp);
    EXPECT_FALSE(pane->view());
    run();
    EXPECT_EQ(pane->view()->place().scale, 0);
    press(Qt::CTRL | Qt::Key_PageDown);
    EXPECT_EQ(pane->bufferName(), "b");
    EXPECT_EQ(pane->view()->current(), 300U);
    EXPECT_EQ(pane->view()->place().scale, place.scale);
    EXPECT_EQ(pane->view()->place().centre, place.centre);
}

TEST_F(Window, TheNextMismatchLeavesTheDifferencesInFront)
{
    startWith(changed(multiplyLab, "* b[at]", "* b[at] + (at == 17)"));
    run();
    Docks::enter(window->panels().errors);
    press(Qt::Key_F4);
    EXPECT_EQ(widget<ui::Pane>(*window->panels().inspector)->view()->current(), 17U);
    QCoreApplication::processEvents();
    EXPECT_TRUE(Docks::isInFront(window->panels().errors));
    EXPECT_FALSE(window->findChild<QDockWidget *>("why")->isHidden());
    EXPECT_FALSE(QApplication::activePopupWidget());

    page().document().setText(multiplyLab);
    run();
    Docks::enter(window->panels().inspector);
    press(Qt::Key_F4);
    EXPECT_FALSE(QApplication::activePopupWidget());
    EXPECT_PRED2(says, visibleText(*window), "No cell of this buffer is marked");
}

TEST_F(Window, APanelFillsTheWindowAndGivesItBack)
{
    startWith(multiplyLab);
    run();
    QWidget *buffers = window->panels().inspector;
    const QSize usual = buffers->size();
    for (const QKeyCombination back :
         {Qt::CTRL | Qt::Key_M, QKeyCombination(Qt::Key_Escape), QKeyCombination(Qt::Key_F6)}) {
        Docks::enter(buffers);
        press(Qt::CTRL | Qt::Key_M);
        EXPECT_TRUE(eventually([&] { return buffers->width() > 1300; }));
        EXPECT_FALSE(editor().isVisible());
        EXPECT_TRUE(qobject_cast<ui::PlaneView *>(QApplication::focusWidget()));
        press(back);
        EXPECT_TRUE(eventually([&] { return buffers->size() == usual; }));
        EXPECT_TRUE(editor().isVisible());
    }

    Docks::enter(buffers);
    press(Qt::CTRL | Qt::Key_M);
    ASSERT_TRUE(window->close());
    window = std::make_unique<ui::MainWindow>(path("storage"));
    window->show();
    EXPECT_TRUE(window->panels().launch->isVisible()) << "the usual layout is the one that is stored";
}

TEST_F(Window, UndoAndRedoAreOfferedOnlyWhenTheyCanAct)
{
    startWith(multiplyLab);
    const auto offers = [this] {
        return std::pair(window->findChild<QAction *>("undo")->isEnabled(),
                         window->findChild<QAction *>("redo")->isEnabled());
    };
    EXPECT_EQ(offers(), std::pair(false, false));
    typeInto(&editor(), " ");
    EXPECT_EQ(offers(), std::pair(true, false));
    editor().undo();
    EXPECT_EQ(offers(), std::pair(false, true));
    editor().redo();
    EXPECT_EQ(offers(), std::pair(true, false));
}

TEST_F(Window, ControlGGoesToALine)
{
    startWith(multiplyLab);
    QTimer::singleShot(0, window.get(), [this] {
        if (auto *dialog = editor().findChild<QInputDialog *>()) {
            dialog->setIntValue(11);
            dialog->accept();
        }
    });
    press(Qt::CTRL | Qt::Key_G);
    EXPECT_EQ(editor().currentLine(), 11);
}

TEST_F(Window, MessagesShowCodeWithoutBackticksAndNoMarkup)
{
    startWith(changed(multiplyLab, "ceil_div(n,128)", "missing"));
    ASSERT_TRUE(waitForCompile());
    EXPECT_PRED2(says, problems().at(0).message, "`missing`");
    EXPECT_PRED2(says, visibleText(*window->panels().launch), "missing is not");
    EXPECT_PRED2(says, editor().annotation(4), "missing is not");
    window->open({path("`<b>`<img src=x>.cu")});
    EXPECT_PRED2(says, visibleText(*window), "<b><img src=x>.cu");
}

TEST_F(Window, OccupancyIsOfTheChosenCardsOwnBuild)
{
    startOnCpu(
        changed(multiplyLab, "    if (at < n)",
                "#if __CUDA_ARCH__ == 900\n__shared__ volatile int tile[256];\ntile[at] = at;\n#endif\nif (at < n)"));
    QWidget *panel = window->panels().device;
    Docks::bringForward(panel);
    widget<QTabBar>(*panel, "Pages")->setCurrentIndex(2);
    ASSERT_TRUE(eventually([panel] { return says(visibleText(*panel), "0 bytes shared"); }));
    chooseEntry(*panel, "Card", "H100, H200");
    EXPECT_TRUE(eventually([panel] { return says(visibleText(*panel), "KiB shared"); }));
    EXPECT_FALSE(says(visibleText(*panel), "as compiled for"));
}

TEST_F(Window, EveryPanelIsReachedByKeyboardAndEveryControlHasAName)
{
    start();
    run();
    int number = 0;
    for (const QDockWidget *dock : window->docks().all()) {
        // There are keys for ten, and the View menu has them all.
        if (++number <= 10)
            press(Qt::ALT | Qt::Key(Qt::Key_0 + number % 10));
        for (QAction *entry : window->findChildren<QAction *>())
            if (number > 10 && entry->text() == dock->windowTitle() && !entry->isCheckable())
                entry->trigger();
        QCoreApplication::processEvents();
        EXPECT_TRUE(Docks::isInFront(dock->widget())) << dock->objectName().toStdString();
        EXPECT_EQ(unnamedWidgets(*dock), "") << dock->objectName().toStdString();
    }
    press(Qt::Key_F6);
    EXPECT_TRUE(editor().hasFocus());
    EXPECT_LE(window->minimumSizeHint().width(), 1024);
    EXPECT_LE(window->minimumSizeHint().height(), 700);
}

TEST_F(Window, ASweepBringsItsPanelForward)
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

TEST_F(Window, AnExampleOpensAsAnUnsavedCopy)
{
    start();
    auto *menu = window->findChild<QMenu *>("examples");
    menu->popup({});
    menu->close();
    QAction *example = menu->actions().at(1);
    EXPECT_EQ(example->text(), "Double a 5 x 5 matrix");
    example->trigger();
    EXPECT_EQ(page().document().name(), "double_small.cu");
    EXPECT_EQ(page().document().path(), "");
    EXPECT_EQ(run().status(), Status::Pass);
}

TEST_F(Window, AnExportedScriptOpensAgainAsANewLab)
{
    startWith(multiplyLab);
    ASSERT_TRUE(waitForCompile());
    QTimer::singleShot(0, window.get(), [] { static_cast<QDialog *>(QApplication::activeModalWidget())->accept(); });
    window->findChild<QAction *>("exportScript")->trigger();
    EXPECT_PRED2(says, notice(), "lab_pycuda.py");

    window->open({path("lab_pycuda.py")});
    EXPECT_EQ(page().document().name(), "lab_pycuda.cu") << notice().toStdString();
    EXPECT_EQ(page().document().path(), "");
    EXPECT_EQ(page().document().plan().launches.size(), 1U);

    window->open({write("plain.py", "print('hello')\n")});
    EXPECT_PRED2(says, notice(), "Could not make a lab of plain.py");
}

} // namespace
} // namespace wg::test
