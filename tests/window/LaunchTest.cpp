#include "tests/window/Driver.h"
#include "tests/window/Labs.h"

#include "ui/launch/DirectiveDialog.h"
#include "ui/launch/LaunchPanel.h"

#include <QComboBox>
#include <QCoreApplication>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QTest>
#include <QToolButton>
#include <QTreeWidget>
#include <QWheelEvent>
#include <gtest/gtest.h>

namespace wg::test {
namespace {

class Launching : public testing::Test, public Driver
{
protected:
    QWidget &panel() const { return *window->panels().launch; }
    QString label(const char *name) const { return widget<QLabel>(panel(), name)->text(); }
    QString source() const { return QString::fromStdString(text()); }
    ui::DirectiveDialog &dialog() const { return *widget<ui::DirectiveDialog>(panel()); }

    static void fill(const QWidget &parent, const QString &name, const QString &text)
    {
        auto *field = widget<QLineEdit>(parent, name);
        field->setFocus();
        field->selectAll();
        QTest::keyClick(field, Qt::Key_Delete);
        typeInto(field, text);
    }

    void closeDialogWith(const QString &button) const
    {
        click(button);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
};

TEST_F(Launching, AFieldRewritesOnlyItsOwnWordsAndCanBeUndone)
{
    startWith(multiplyLab);
    EXPECT_EQ(label("launchSummary"), "Threads: 4 × 128 = 512\nWarps per block: 4\nSpare threads: 112, beyond product");
    fill(panel(), "Threads in a block, in x", "50\n");
    EXPECT_EQ(source(), changed(multiplyLab, "   128>>>", "   50>>>"));
    EXPECT_EQ(
        label("launchSummary"),
        "Threads: 4 × 50 = 200\nWarps per block: 2 (14 lanes idle)\nElements of product without their own thread: 200");
    press(Qt::CTRL | Qt::Key_Z);
    EXPECT_EQ(source(), multiplyLab);
    EXPECT_TRUE(eventually([this] { return widget<QLineEdit>(panel(), "Threads in a block, in x")->text() == "128"; }));
}

TEST_F(Launching, ClosingTheFileAsksAboutAFieldThatIsBeingTyped)
{
    startWith(multiplyLab);
    fill(panel(), "Threads in a block, in x", "96");
    answerNext(QMessageBox::Save);
    press(Qt::CTRL | Qt::Key_W);
    EXPECT_TRUE(window->workspace().pages().isEmpty());
    EXPECT_EQ(read("lab.cu"), changed(multiplyLab, "   128>>>", "   96>>>"));
}

TEST_F(Launching, TypingInTheEditorReachesThePanelAndNamesTheBrokenLimit)
{
    startWith(multiplyLab);
    retype("128>>>", "2048>>>");
    ASSERT_TRUE(eventually([this] { return says(label("launchProblem"), "1024"); }));
    fill(panel(), "Threads in a block, in x", "16\n");
    fill(panel(), "Threads in a block, in z", "2\n");
    fill(panel(), "Bytes of dynamic shared memory", "64\n");
    EXPECT_PRED2(says, source(), "dim3(16, 1, 2), 64>>>(product, a, b, n); // one each");
    EXPECT_EQ(label("launchProblem"), "");
}

TEST_F(Launching, AnEditThatWouldWreckTheLineIsRefused)
{
    startWith(multiplyLab);
    fill(panel(), "Blocks in the grid, in x", "ceil_div(n,\n");
    EXPECT_EQ(source(), multiplyLab);
    EXPECT_PRED2(says, label("launchProblem"), "Not changed");
}

TEST_F(Launching, ScrollingOverTheKernelChoiceEditsNothing)
{
    startWith("//@ launch a<<<1, 1>>>()\n__global__ void a() {}\n__global__ void b() {}\n");
    auto *choice = widget<QComboBox>(panel(), "Kernel");
    ASSERT_TRUE(eventually([choice] { return choice->count() == 2; }));
    for (const int turn : {-120, 120}) {
        QWheelEvent wheel({}, {}, {}, {0, turn}, Qt::NoButton, Qt::NoModifier, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(choice, &wheel);
        EXPECT_PRED2(says, source(), "launch a<<<");
    }
}

TEST_F(Launching, RunTakesWhatIsStillBeingTyped)
{
    startWith(multiplyLab);
    ASSERT_TRUE(waitForCompile());
    fill(panel(), "Argument n", "399");
    EXPECT_EQ(run().findBuffer("product")->diff->mismatches, 1U);
}

TEST_F(Launching, TwoDimensionalGridsAreLaidOverRowsAndColumns)
{
    startWith(changed(changed(doublingLab, "grid[n][n]", "grid[20][8]"), "n = 5", "n = 16"));
    EXPECT_PRED2(says, label("launchSummary"),
                 "Spare threads: 128, beyond grid\nElements of grid without their own thread: 32");
}

TEST_F(Launching, FormsAddChangeAndRemoveWithoutTheSyntax)
{
    startWith(multiplyLab);
    click("Add a buffer");
    fill(dialog(), "Name", "dice");
    widget<QComboBox>(dialog(), "Type")->setCurrentText("int");
    fill(dialog(), "Size of dimension 2", "3");
    widget<QComboBox>(dialog(), "Values")->setCurrentText("Random whole numbers");
    fill(dialog(), "Below", "6");
    closeDialogWith("Add");
    EXPECT_PRED2(says, source(), "product[n]\n//@ buffer int dice[n][3] = randint(0, 6, 1)\n//@ launch");

    widget<QToolButton>(panel(), "Add an expectation")->menu()->actions().front()->trigger();
    widget<QComboBox>(dialog(), "Buffer")->setCurrentText("dice");
    fill(dialog(), "Formula", "i + j");
    closeDialogWith("Add");
    EXPECT_PRED2(says, source(), "//@ expect dice[i][j] = i + j\n");

    auto *buffers = widget<QTreeWidget>(panel(), "Buffers");
    QTest::mouseClick(buffers->viewport(), Qt::LeftButton, {},
                      buffers->visualItemRect(buffers->topLevelItem(3)).center());
    EXPECT_EQ(widget<QLineEdit>(dialog(), "Below")->text(), "6");
    fill(dialog(), "Seed", "7");
    closeDialogWith("Change");
    EXPECT_PRED2(says, source(), "= randint(0, 6, 7)\n");

    buffers->setFocus();
    press(Qt::Key_Delete);
    EXPECT_FALSE(page().document().plan().findBuffer("dice"));
    for (int step = 0; step < 4; ++step)
        editor().undo();
    EXPECT_EQ(source(), multiplyLab);
}

TEST_F(Launching, OneClickMakesALaunchThatRuns)
{
    startWith(multiplyLab.mid(multiplyLab.indexOf("__global__")));
    ASSERT_TRUE(waitForCompile());
    click("Make a launch");
    EXPECT_PRED2(says, source(), "//@ launch multiply<<<");
    EXPECT_EQ(run().status(), run::Status::Ran) << report().verdict();
    editor().undo();
    EXPECT_FALSE(window->isWindowModified());
}

TEST_F(Launching, ADroppedDataFileBecomesABuffer)
{
    startWith(multiplyLab);
    QMimeData mime;
    mime.setUrls({QUrl::fromLocalFile(write("my table.csv", "1.5,2,3\n4,5,6\n"))});
    QDragEnterEvent enter({}, Qt::CopyAction | Qt::MoveAction, &mime, Qt::LeftButton, Qt::ShiftModifier);
    QDropEvent drop({}, Qt::CopyAction | Qt::MoveAction, &mime, Qt::LeftButton, Qt::ShiftModifier);
    QCoreApplication::sendEvent(window.get(), &enter);
    QCoreApplication::sendEvent(window.get(), &drop);
    EXPECT_EQ(drop.dropAction(), Qt::CopyAction);
    closeDialogWith("Add");
    EXPECT_PRED2(says, source(), "my_table[] = file(\"my table.csv\")");
    EXPECT_EQ(run().findBuffer("my_table")->layout.shape, (buffer::Shape{2, 3}));

    window->open({write("cut.npy", "\x93NUMPY")});
    EXPECT_PRED2(says, notice(), "cut.npy");
}

TEST_F(Launching, LongGridExpressionsGetARowEach)
{
    startWith(changed(doublingLab, "ceil_div(n, 16), ceil_div(n, 16)", "ceil_div(n + 0, 16), ceil_div(n + 0, 16)"));
    QCoreApplication::processEvents();
    for (const char *name : {"Blocks in the grid, in x", "Blocks in the grid, in y", "Threads in a block, in y"}) {
        const auto *field = widget<QLineEdit>(panel(), name);
        EXPECT_GT(field->width(), field->fontMetrics().horizontalAdvance(field->text()) + 8) << name;
    }
    EXPECT_EQ(widget<QLineEdit>(panel(), "Threads in a block, in y")->y(), 0);
}

TEST_F(Launching, FormsPutALaunchAndASwapInARepeatAndTakeItAway)
{
    startWith(multiplyLab);
    const auto add = [this](const QString &entry) {
        for (QAction *action :
             widget<QToolButton>(panel(), "Add a sweep, a repeat, a swap or more")->menu()->actions()) {
            if (action->text() == entry)
                action->trigger();
        }
        closeDialogWith("Add");
    };
    add("A &repeat…");
    add("A s&wap…");
    EXPECT_PRED2(says, source(), "//@ repeat 10\n//@ launch");
    EXPECT_PRED2(says, source(), "// one each\n//@ swap a, b\n//@ end\n//@ expect");
    EXPECT_EQ(run().launchCount, 10U);

    auto *more = widget<QTreeWidget>(panel(), "More");
    more->setFocus();
    more->setCurrentItem(more->topLevelItem(0));
    press(Qt::Key_Delete);
    EXPECT_EQ(source(), changed(multiplyLab, "one each\n", "one each\n//@ swap a, b\n"));
}

TEST_F(Launching, DataFilesThatComeTogetherEachBecomeABuffer)
{
    start();
    window->open({write("left.csv", "1.5,2,3\n"), write("right.csv", "4.5,5,6\n"), write("lab.cu", multiplyLab)});
    for (int form = 0; form < 2; ++form) {
        ASSERT_TRUE(eventually([this] { return panel().findChildren<ui::DirectiveDialog *>().size() == 1; }));
        closeDialogWith("Add");
    }
    EXPECT_EQ(page().document().name(), "lab.cu");
    EXPECT_PRED2(says, source(), "file(\"left.csv\")");
    EXPECT_PRED2(says, source(), "file(\"right.csv\")");
}

TEST_F(Launching, AFormClosesWithItsFile)
{
    start({write("lab.cu", multiplyLab), write("left.csv", "1.5,2,3\n")});
    const QPointer form = &dialog();
    window->workspace().closePage(page());
    EXPECT_TRUE(!form || form->isHidden());
}

TEST_F(Launching, TheFormOfADataFileOnTheCommandLineWaitsForTheWindow)
{
    window = std::make_unique<ui::MainWindow>(path("storage"));
    window->start({write("left.csv", "1.5,2,3\n")});
    EXPECT_FALSE(dialog().isVisible());
    window->show();
    EXPECT_TRUE(eventually([this] { return dialog().isVisible(); }));
}

} // namespace
} // namespace wg::test
