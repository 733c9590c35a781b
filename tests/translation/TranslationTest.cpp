#include "tests/support/System.h"
#include "tests/window/Driver.h"
#include "tests/window/Labs.h"

#include "core/base/Phrase.h"
#include "core/language/Language.h"
#include "tests/support/Waiting.h"
#include "ui/lessons/Lesson.h"
#include "ui/problems/ProblemList.h"

#include <QAbstractButton>
#include <QAction>
#include <QComboBox>
#include <QCoreApplication>
#include <QHeaderView>
#include <QLabel>
#include <QProcess>
#include <QRegularExpression>
#include <QTabBar>
#include <QTextDocumentFragment>
#include <gtest/gtest.h>

#include <set>

namespace wg::test {
namespace {

const QByteArray unguardedLab = changed(multiplyLab, "if (at < n)", "");

/// The words of `text` that did not come through the translation, apart from names, units and Qt's own text.
QStringList englishIn(QString text)
{
    static const QRegularExpression marked("«[^«»]*»");
    static const QRegularExpression word(R"(\b[\p{L}_]{3,}\b)");
    static const QRegularExpression name(R"(Warpglass|NVRTC|PTX|[KMGT]iB|\w+\.cu|\w+\[)");
    static const QRegularExpression fromQt("Ctrl|Shift|Alt|^(Close|Close Tab|Float|Scroll Left|Scroll Right)$");
    while (text.contains(marked))
        text.replace(marked, " ");
    if (Qt::mightBeRichText(text))
        text = QTextDocumentFragment::fromHtml(text).toPlainText();
    QStringList words;
    for (const QRegularExpressionMatch &match : word.globalMatch(text.remove(name).remove(fromQt))) {
        if (!multiplyLab.contains(match.captured().toUtf8()))
            words << match.captured();
    }
    return words;
}

/// The course is a set of files, like the manual.
bool isChapterOfCourse(const QString &text)
{
    return std::ranges::count(ui::lessons(), text, &ui::Lesson::chapter) > 0;
}

/// All that a widget shows or says of itself.
QStringList textsOf(const QWidget &widget)
{
    QStringList texts{widget.windowTitle(), widget.toolTip(), widget.accessibleName()};
    for (const char *property : {"title", "placeholderText"})
        texts << widget.property(property).toString();
    if (qobject_cast<const QLabel *>(&widget) || qobject_cast<const QAbstractButton *>(&widget))
        texts << widget.property("text").toString();
    for (const QAction *action : widget.actions())
        texts << action->text() << action->statusTip();
    if (const auto *tabs = qobject_cast<const QTabBar *>(&widget)) {
        for (int at = 0; at < tabs->count(); ++at)
            texts << tabs->tabText(at);
    }
    if (const auto *choice = qobject_cast<const QComboBox *>(&widget); choice && !choice->isEditable()) {
        for (int at = 0; at < choice->count(); ++at)
            texts << choice->itemText(at);
    }
    if (const auto *header = qobject_cast<const QHeaderView *>(&widget)) {
        for (int at = 0; at < header->count(); ++at)
            texts << header->model()->headerData(at, header->orientation()).toString();
    }
    return texts;
}

class Translation : public testing::Test, public Driver
{
protected:
    void SetUp() override
    {
        language::use({"pseudo"});
        ASSERT_EQ(language::current(), "pseudo");
    }
    void TearDown() override { language::use({}); }

    void startCompiled(const QByteArray &source)
    {
        startOnCpu(source);
        ASSERT_TRUE(waitForCompile());
    }

    /// Hidden widgets count too, so this covers every panel and menu.
    std::set<std::string> englishTexts() const
    {
        std::set<std::string> found;
        for (const QWidget *widget : window->findChildren<QWidget *>()) {
            for (const QString &text : textsOf(*widget)) {
                if (!englishIn(text).isEmpty() && !isChapterOfCourse(text))
                    found.insert(widget->metaObject()->className() + (": " + text).toStdString());
            }
        }
        return found;
    }

    /// What warpglass-cli prints.
    static QString command(const QStringList &arguments)
    {
        QProcess process;
        process.start(QCoreApplication::applicationDirPath() + "/warpglass-cli", arguments);
        process.waitForFinished(-1);
        return process.readAllStandardOutput() + process.readAllStandardError();
    }
};

TEST_F(Translation, TellsEnglishFromTranslatedText)
{
    EXPECT_EQ(englishIn("«Run «now»» product, then Stop"), QStringList({"then", "Stop"}));
}

TEST_F(Translation, AFindingAndTheVerdictArriveTranslated)
{
    startCompiled(unguardedLab);
    ASSERT_EQ(run().findings.size(), 1U);
    const QString finding = QString::fromStdString(report().findings[0].message);
    EXPECT_PRED2(says, finding, "«Thread 16 of block 3» writes");
    EXPECT_EQ(englishIn(finding), QStringList());
    EXPECT_PRED2(says, verdict().text, "««An access out of bounds» at line 12»");
    EXPECT_EQ(englishIn(verdict().text), QStringList());
    EXPECT_EQ(englishTexts(), std::set<std::string>());
}

TEST_F(Translation, ADirectiveErrorArrivesTranslated)
{
    startCompiled(changed(multiplyLab, "//@ expect", "//@ expcet"));
    ASSERT_EQ(problems().size(), 1U);
    EXPECT_EQ(problems()[0].message.toStdString(), "«`expcet` is not a directive«; did you mean `expect`?»»");
}

TEST_F(Translation, NoLabelStaysEnglish)
{
    startCompiled(multiplyLab);
    EXPECT_EQ(englishTexts(), std::set<std::string>());
    ASSERT_EQ(run().status(), run::Status::Pass);
    EXPECT_EQ(englishTexts(), std::set<std::string>());
}

TEST_F(Translation, ARemoteWorkerAnswersInTheClientsLanguage)
{
    SKIP_WITHOUT_POSIX_SHELL();
    const QString path = "PATH=" + QCoreApplication::applicationDirPath();
    const QStringList arguments{"run", write("lab.cu", changed(multiplyLab, "(product, a,", "(a,")), "--json",
                                "--remote", "env \"" + path + '"'};
    EXPECT_PRED2(says, command(arguments + QStringList{"--language", "pseudo"}), "\"«`multiply` takes 4 arguments");
    EXPECT_PRED2(says, command(arguments), "\"`multiply` takes 4 arguments");
}

TEST_F(Translation, TakesTheFirstLanguageThatThereIs)
{
    const auto sizeIn = [](const QStringList &languages) {
        language::use(languages);
        return phrase("{} bytes", 5);
    };
    EXPECT_EQ(sizeIn({"xx", "pseudo-AT", "en"}), "«5 bytes»");
    EXPECT_EQ(sizeIn({"en-GB", "pseudo"}), "5 bytes");
    EXPECT_EQ(sizeIn({"pseudo_; true"}), "5 bytes");
    EXPECT_EQ(language::current(), "");
}

TEST_F(Translation, MayReorderFieldsAndLosesNoMessageToASlip)
{
    setTranslator([](std::string_view) { return std::string("{1}, {0:.1f}"); });
    EXPECT_EQ(phrase("{:.1f} and {}", 0.25, "two"), "two, 0.2");
    EXPECT_EQ(phrase("only {}", "one"), "only one");
}

} // namespace
} // namespace wg::test
