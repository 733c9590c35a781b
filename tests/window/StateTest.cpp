#include "tests/window/Driver.h"
#include "tests/window/Labs.h"

#include "ui/common/Theme.h"
#include "ui/inspector/InspectorPanel.h"
#include "ui/inspector/Pane.h"
#include "ui/output/OutputPane.h"

#include <QAction>
#include <QDockWidget>
#include <QPlainTextEdit>
#include <gtest/gtest.h>

namespace wg::test {
namespace {

using run::Status;
using ui::Docks;
using ui::Editor;

class Remembering : public testing::Test, public Driver
{
};

TEST_F(Remembering, OpenFilesComeBackWithoutACleanClose)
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

TEST_F(Remembering, EachTabKeepsItsOwnResults)
{
    startWith(changed(multiplyLab, "    if (at", "    if (at == 7) printf(\"<b>%d\\n\", at);\n    if (at"));
    run();
    const auto *output = widget<QPlainTextEdit>(*window->panels().output);
    EXPECT_TRUE(eventually([this] { return Docks::isInFront(window->panels().output); }));
    press(Qt::CTRL | Qt::Key_N);
    EXPECT_EQ(output->toPlainText(), "");
    EXPECT_EQ(run().status(), Status::Pass);
    press(Qt::CTRL | Qt::Key_PageUp);
    EXPECT_EQ(output->toPlainText(), "<b>7\n");
    EXPECT_PRED2(says, verdict().text, "product matches");
}

TEST_F(Remembering, EachTabKeepsItsPlaceInTheBuffers)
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

TEST_F(Remembering, FilesLayoutAndLookComeBack)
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

TEST_F(Remembering, ADraggedPanelAndViewOptionsAreStoredWithoutACleanClose)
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

} // namespace
} // namespace wg::test
