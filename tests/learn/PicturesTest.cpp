#include "tests/learn/Student.h"

#include "ui/debugger/DebuggerPanel.h"
#include "ui/debugger/WhyPanel.h"
#include "ui/inspector/InspectorPanel.h"

#include <QTreeWidget>

namespace wg::test {
namespace {

/// These tests do what the manual tells its reader to do. For renew-pictures, they also take its screenshots.
class Pictures : public Student
{
protected:
    Pictures()
    {
        chooseDevice(false);
        window->docks().resetLayout(); // For this size of window, and not for the test's small screen.
        window->guide().setWelcomeShown(true);
    }

    void take(const QString &name) const
    {
        if (!qEnvironmentVariableIsSet("WARPGLASS_PICTURES"))
            return;
        QTest::qWait(2000); // For the panels' own threads.
        EXPECT_TRUE(window->grab().save(qEnvironmentVariable("WARPGLASS_PICTURES") + '/' + name + ".png"));
    }

    QString entry(const QString &list, const QString &name, int column) const
    {
        const auto find = [&] { return widget<QTreeWidget>(*window, list)->findItems(name, Qt::MatchExactly); };
        return eventually([&] { return !find().isEmpty(); }) ? find().front()->text(column) : QString();
    }
};

TEST_F(Pictures, TheFirstWalk)
{
    take("walk-start");
    EXPECT_EQ(run().status(), run::Status::Pass);

    retype("* b[at]", "* b[i]");
    ASSERT_TRUE(eventually([this] { return !problems().empty() && problems().front().message.contains("undefined"); }));
    EXPECT_EQ(problems().front().line, 16);
    take("walk-error");

    retype("a[at] * b[i]", "a[at] * b[threadIdx.x]");
    EXPECT_EQ(run().findBuffer("product")->diff->firstIndex, 128);
    chooseEntry(*window->panels().inspector, "Values", "Difference");
    click("Why?");
    EXPECT_EQ(entry("Reads", "b[0]", 1), "16");
    take("walk-why");

    clickButton(*window->debugging().why, "Step it");
    EXPECT_EQ(entry("Variables", "at", 1), "128");
    take("walk-step");

    retype("b[threadIdx.x]", "b[at]");
    EXPECT_EQ(run().status(), run::Status::Pass);
    chooseEntry(*window->panels().inspector, "Values", "Device");
    retype("if (at < n)\n        ", "");
    ASSERT_EQ(run().findings.size(), 1);
    EXPECT_EQ(report().findings.front().kind, FindingKind::OutOfBounds);
    take("window");
}

TEST_F(Pictures, ALesson)
{
    choose("5. More elements than threads");
    click("Hint 1 of 3");
    retype("if (at < n) // TODO: one element is not enough", "for (; at < n; at += 128)");
    EXPECT_PRED2(has, attempt(), "It fails with n = 1000, blocks = 1");
    take("lesson");
}

} // namespace
} // namespace wg::test
