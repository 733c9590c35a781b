#include "tests/window/Driver.h"
#include "tests/window/Labs.h"

#include "ui/launch/LaunchPanel.h"

#include <QAction>
#include <QFileDialog>
#include <QInputDialog>
#include <QMenu>
#include <QTimer>
#include <gtest/gtest.h>

namespace wg::test {
namespace {

using run::Status;

class Commanding : public testing::Test, public Driver
{
};

TEST_F(Commanding, UndoAndRedoAreOfferedOnlyWhenTheyCanAct)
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

TEST_F(Commanding, ControlGGoesToALine)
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

TEST_F(Commanding, AnExampleOpensAsAnUnsavedCopy)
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

TEST_F(Commanding, AnExportedScriptOpensAgainAsANewLab)
{
    startWith(multiplyLab);
    ASSERT_TRUE(waitForCompile());
    window->findChild<QAction *>("exportScript")->trigger();
    static_cast<QDialog *>(widget<QFileDialog>(*window))->accept();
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
