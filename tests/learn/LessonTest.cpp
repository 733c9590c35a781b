#include "tests/learn/Student.h"

#include "ui/debugger/ProfilePanel.h"
#include "ui/inspector/InspectorPanel.h"
#include "ui/launch/LaunchPanel.h"
#include "ui/welcome/WelcomePage.h"

#include <QLabel>
#include <QMenu>
#include <QTabBar>

namespace wg::test {
namespace {

using ui::Docks;

class Welcome : public Student
{
protected:
    bool isWelcoming() const { return Docks::isInFront(widget<ui::WelcomePage>(*window)); }
};

TEST_F(Welcome, StandsBesideTheFirstKernelUntilItRuns)
{
    EXPECT_TRUE(isWelcoming());
    EXPECT_TRUE(editor().hasFocus());
    EXPECT_EQ(unnamedWidgets(*widget<ui::WelcomePage>(*window)), "");
    click("Run the first kernel");
    ASSERT_TRUE(eventually([this] { return page().report() && !isBusy(); }));
    EXPECT_EQ(report().status(), run::Status::Pass);
    EXPECT_EQ(window->workspace().pages().size(), 1);
    EXPECT_TRUE(Docks::isInFront(window->panels().inspector));
    choose("Welcome");
    EXPECT_TRUE(isWelcoming());
}

TEST_F(Welcome, OpensAnExample)
{
    click("Open an example");
    widget<QMenu>(*widget<ui::WelcomePage>(*window))->actions().at(5)->trigger();
    EXPECT_EQ(page().document().name(), "mandelbrot.cu");
}

TEST_F(Welcome, KeepsAwayFromAFileThatWasAskedFor)
{
    window->close();
    startAgain({write("mine.cu", "// Mine\n")});
    EXPECT_TRUE(Docks::isInFront(window->panels().inspector));
}

TEST(Lessons, EachHasAllItsParts)
{
    QSet<QString> names;
    QMap<ui::Lesson::Kind, int> kinds;
    for (const ui::Lesson &lesson : ui::lessons()) {
        SCOPED_TRACE(lesson.name.toStdString());
        names << lesson.name;
        ++kinds[lesson.kind];
        for (const QString &part :
             QStringList{lesson.title, lesson.chapter, lesson.brief, lesson.afterwards} + lesson.hints)
            EXPECT_TRUE(!part.trimmed().isEmpty() && !part.contains("##"));
        EXPECT_GE(lesson.hints.size(), 3);
        EXPECT_TRUE(lesson.source().startsWith("// " + lesson.title.toUtf8() + '\n'));
        for (const std::vector<lab::Setting> &settings : lesson.cases())
            EXPECT_EQ(settings.size(), lesson.cases().back().size()); // Each case sets all that another may have set.
    }
    EXPECT_EQ(names.size(), ui::lessons().size());
    EXPECT_EQ(kinds.values(), QList<int>({9, 8, 8}));
}

class FirstLesson : public Student
{
protected:
    FirstLesson() { click("Start the lessons"); }

    QByteArray copy() const { return read("storage/lessons/first_index.cu"); }
};

TEST_F(FirstLesson, IsPassedOnlyByAGeneralAnswer)
{
    EXPECT_TRUE(Docks::isInFront(&panel()));
    EXPECT_EQ(unnamedWidgets(panel()), "");
    EXPECT_PRED2(has, attempt(), "Not yet");
    const auto *details = window->panels().inspector->findChild<QLabel *>("details");
    EXPECT_TRUE(eventually([details] { return details->text().contains("Only the first element is right."); }));
    EXPECT_LE(details->heightForWidth(details->width()), details->height());

    retype("at = 0;", "at = threadIdx.x % 32;");
    EXPECT_EQ(attempt(), "Not yet: 2 of 4 cases pass\nIt fails with n = 100, seed = 3.");
    EXPECT_EQ(verdict().tone, ui::Verdict::Tone::Bad);
    EXPECT_PRED2(has, verdict().text, "2 of 4 cases");
    EXPECT_TRUE(copy().contains("% 32"));
    click("Run with these values");
    ASSERT_TRUE(eventually([this] { return !isBusy(); }));
    EXPECT_EQ(report().findBuffer("squares")->diff->mismatches, 68);

    retype(" % 32", "");
    EXPECT_PRED2(has, attempt(), "Passed");
    EXPECT_EQ(verdict().tone, ui::Verdict::Tone::Good);
    EXPECT_PRED2(has, task(), "Worth knowing");
    click("Next lesson");
    EXPECT_EQ(page().document().name(), "many_blocks.cu");
    EXPECT_EQ(window->workspace().pages().size(), 2);
}

TEST_F(FirstLesson, IsNotPassedByChangingWhatIsExpected)
{
    retype("//@ expect", "//");
    const QString outcome = attempt();
    EXPECT_PRED2(has, outcome, "0 of 4");
    EXPECT_PRED2(has, outcome, "squares[1]");
    EXPECT_PRED2(has, outcome, "You have changed the //@ lines");
    EXPECT_EQ(window->learning().coursework().passedCount(), 0);
}

TEST_F(FirstLesson, LeavingItEndsTheJudging)
{
    retype("at = 0;", "at = threadIdx.x;");
    run();
    choose("2. More than one block");
    EXPECT_FALSE(widget<ui::OutcomeBox>(panel())->isVisible());
    EXPECT_PRED2(has, attempt(), "Not yet");
    EXPECT_FALSE(window->learning().coursework().isPassed(panel().lesson()));
}

TEST_F(FirstLesson, StopEndsTheJudging)
{
    retype("at = 0;", "at = threadIdx.x; while (at == 99) squares[at] = atomicAdd(squares, 1);");
    run();
    const auto *stop = window->findChild<QAction *>("stop");
    EXPECT_EQ(verdict().tone, ui::Verdict::Tone::Busy);
    ASSERT_TRUE(stop->isEnabled());
    press(Qt::SHIFT | Qt::Key_F5);
    EXPECT_FALSE(window->learning().isJudging() || stop->isEnabled());
    EXPECT_FALSE(widget<ui::OutcomeBox>(panel())->isVisible());
    EXPECT_EQ(verdict().tone, ui::Verdict::Tone::Idle);
    EXPECT_PRED2(has, verdict().text, "Stopped");
}

TEST_F(FirstLesson, OpensHintsOneByOneAndRemembersThem)
{
    EXPECT_FALSE(task().contains("Hint"));
    click("Hint 1 of 3");
    EXPECT_PRED2(has, task(), "Hint 1");
    EXPECT_FALSE(task().contains("Hint 2"));
    EXPECT_TRUE(editor().hasFocus());
    window->close();
    startAgain();
    click("Hint 2 of 3");
    click("Hint 3 of 3");
    click("Open a solution");
    EXPECT_EQ(page().document().name(), "first_index.solution.cu");
    EXPECT_EQ(run().status(), run::Status::Pass);
    EXPECT_FALSE(widget<ui::OutcomeBox>(panel())->isVisible()); // It is not the student's.
    EXPECT_EQ(copy(), ui::lessons().front().source());
}

TEST_F(FirstLesson, KeepsEditsWhenAnotherIsOpened)
{
    retype("at = 0;", "at = 7;");
    choose("3. Spare threads");
    choose("1. One thread, one element");
    EXPECT_NE(text().find("at = 7;"), std::string::npos);
    window->workspace().openTemplate(":/new.cu");
    EXPECT_TRUE(Docks::isInFront(window->panels().launch));
}

TEST_F(FirstLesson, AClickOnAFilesTabSendsTheKeysToItsText)
{
    auto *tabs = widget<QTabBar>(window->workspace(), "Open files");
    for (const int index : {0, 1, 1}) {
        editor().clearFocus();
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
        EXPECT_EQ(tabs->currentIndex(), index);
        EXPECT_TRUE(editor().hasFocus());
    }
}

TEST_F(FirstLesson, AnExportIsNotOfferedAPlaceAmongTheSettings)
{
    EXPECT_EQ(window->workspace().folder(), QDir::homePath());
}

TEST_F(FirstLesson, StartingOverAsksAndKeepsEachAttempt)
{
    for (const QByteArray number : {"1", "2"}) {
        retype("at = 0;", "at = " + number + ';');
        choose("Start over…");
        click("Cancel");
        EXPECT_TRUE(page().document().isModified());
        choose("Start over…");
        click("Start over");
        EXPECT_EQ(text(), ui::lessons().front().source().toStdString());
    }
    EXPECT_TRUE(read("storage/lessons/first_index.attempt1.cu").contains("at = 1;"));
    EXPECT_TRUE(read("storage/lessons/first_index.attempt2.cu").contains("at = 2;"));
}

TEST_F(FirstLesson, RunDoesNotOverwriteWhatAnotherProgramSaved)
{
    retype("at = 0;", "at = 1;");
    write("storage/lessons/first_index.cu", "// From another editor\n");
    run();
    EXPECT_EQ(copy(), "// From another editor\n");
    EXPECT_PRED2(has, notice(), "has changed on disk");
}

TEST_F(Student, ProgressOfTheFirstReleaseIsReadAndNothingUnknownIsDropped)
{
    QDir().mkpath(path("storage/lessons"));
    write("storage/lessons/progress.ini", "[General]\ncurrent=first_index\nversion=1\n\n[first_index]\npassed=true\n\n"
                                          "[many_blocks]\nhints=2\n\n[from_the_future]\npassed=true\n");
    startAgain();
    click("Continue with lesson 2");
    click("Hint 3 of 3");
    EXPECT_EQ(window->learning().coursework().passedCount(), 1);
    EXPECT_TRUE(read("storage/lessons/progress.ini").contains("[from_the_future]"));
}

TEST_F(Student, IsToldIfTheCopyCannotBeMade)
{
    QDir().mkpath(path("storage"));
    write("storage/lessons", "A file where the folder should be");
    click("Start the lessons");
    EXPECT_PRED2(has, notice(), "Could not make your copy of the lesson");
}

TEST_F(Student, SeesTheProfileOfALessonThatIsOverItsBudget)
{
    choose("19. Neighbours read neighbours");
    click("Profile");
    ASSERT_TRUE(eventually([this] { return page().report() && !isBusy(); }));
    EXPECT_EQ(report().status(), run::Status::Wrong);
    EXPECT_TRUE(Docks::isInFront(window->debugging().profile));
}

} // namespace
} // namespace wg::test
