#include "tests/window/Driver.h"
#include "tests/window/Labs.h"

#include "tests/support/Waiting.h"
#include "ui/charts/ErrorPanel.h"
#include "ui/device/DevicePanel.h"
#include "ui/editor/PtxPane.h"
#include "ui/inspector/InspectorPanel.h"
#include "ui/inspector/Pane.h"
#include "ui/launch/LaunchPanel.h"

#include <QAction>
#include <QApplication>
#include <QDockWidget>
#include <QTabBar>
#include <gtest/gtest.h>

namespace wg::test {
namespace {

using ui::Docks;
using ui::Editor;

class ShowingPanels : public testing::Test, public Driver
{
};

TEST_F(ShowingPanels, PtxAndSourceAreLinkedBothWays)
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

TEST_F(ShowingPanels, StalePtxSaysSoAndLinksNoLines)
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

TEST_F(ShowingPanels, TheNextMismatchLeavesTheDifferencesInFront)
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

TEST_F(ShowingPanels, APanelFillsTheWindowAndGivesItBack)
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

TEST_F(ShowingPanels, OccupancyIsOfTheChosenCardsOwnBuild)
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

TEST_F(ShowingPanels, EveryPanelIsReachedByKeyboardAndEveryControlHasAName)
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

} // namespace
} // namespace wg::test
