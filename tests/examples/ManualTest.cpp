#include "tests/cli/Cli.h"

#include "core/base/Finding.h"

#include <QRegularExpression>

namespace wg::test {
namespace {

const QDir project(WARPGLASS_SOURCE_DIR);

QString textOfPage(const QString &path)
{
    QFile file(project.filePath(path));
    return file.open(QFile::ReadOnly | QFile::Text) ? file.readAll() : QString();
}

QStringList codeBlocks(const QString &markdown, const QString &language)
{
    QStringList blocks;
    const QStringList parts = markdown.split("```");
    for (qsizetype index = 1; index < parts.size(); index += 2) {
        if (parts[index].startsWith(language + '\n'))
            blocks << parts[index].section('\n', 1);
    }
    return blocks;
}

QStringList pagesOfTheManual()
{
    QStringList pages{"README.md"};
    for (const QString &name : QDir(project.filePath("docs")).entryList({"*.md"}))
        pages << "docs/" + name;
    return pages;
}

class Manual : public Cli
{
protected:
    Manual() { keepVariable("PATH"); }
};

TEST_F(Manual, ItsWholeLabsAreClean)
{
    int count = 0;
    for (const QString &page : pagesOfTheManual()) {
        for (const QString &source : codeBlocks(textOfPage(page), "cuda")) {
            if (!source.contains("//@ launch") || !source.contains("__global__") || source.contains("// here"))
                continue;
            const Outcome outcome = runLab(source.toUtf8());
            EXPECT_EQ(outcome.exitCode, 0) << page.toStdString() << outcome;
            EXPECT_EQ(outcome["findings"], QJsonArray());
            EXPECT_EQ(outcome["diagnostics"], QJsonArray());
            ++count;
        }
    }
    EXPECT_GE(count, 3);
}

TEST_F(Manual, ItsCommandsPrintWhatItShows)
{
    write("multiply.cu", textOfPage("resources/examples/01_multiply.cu").toUtf8());
    write("matmul.cu", textOfPage("resources/examples/15_matmul_naive.cu").toUtf8());
    const QRegularExpression command(R"(^\$ warpglass-cli (\w+ (?:multiply|matmul)\.cu.*)\n((?:[^$`\n].*\n)*))",
                                     QRegularExpression::MultilineOption);
    int count = 0;
    for (const QString &page : pagesOfTheManual()) {
        for (const QRegularExpressionMatch &match : command.globalMatch(textOfPage(page))) {
            if (match.captured(1).contains("--remote"))
                continue;
            const Outcome outcome = call(QProcess::splitCommand(match.captured(1).replace('\'', '"')) << "--device"
                                                                                                      << "cpu");
            EXPECT_EQ(outcome.exitCode, 0) << match.captured().toStdString() << outcome;
            EXPECT_TRUE(outcome.out.contains(match.captured(2))) << match.captured().toStdString() << outcome;
            ++count;
        }
    }
    EXPECT_GE(count, 3);
}

class FindingExample : public Manual, public testing::WithParamInterface<int>
{
};

TEST_P(FindingExample, GivesItsKindAtTheMarkedLine)
{
    const auto kind = FindingKind(GetParam());
    const QString kindName = QString::fromStdString(std::string(name(kind)));
    const QString section =
        textOfPage("docs/findings.md")
            .section("\n## " + QString(kindName).replace('-', ' ') + '\n', 1, 1, QString::SectionCaseInsensitiveSeps)
            .section("\n## ", 0, 0);
    const QString source = codeBlocks(section, "cuda").value(0);
    ASSERT_TRUE(source.contains("// here")) << kindName.toStdString();

    const Outcome outcome =
        runLab(source.toUtf8(), kind == FindingKind::Timeout ? QStringList{"--timeout", "5"} : QStringList());
    ASSERT_EQ(outcome["findings"].toArray().size(), 1) << outcome;
    EXPECT_EQ(outcome.finding()["kind"].toString(), kindName);
    // A loop may be caught on either of its lines.
    EXPECT_NEAR(outcome.finding()["line"].toInt(), double(source.section("// here", 0, 0).count('\n') + 1),
                kind == FindingKind::Timeout ? 1 : 0);
    const QString quote = section.split('\n').filter(QRegularExpression("^> ")).replaceInStrings("> ", "").join(' ');
    EXPECT_TRUE(says(outcome.finding(), quote));
}

INSTANTIATE_TEST_SUITE_P(All, FindingExample, testing::Range(0, int(FindingKind::HostCrash) + 1));

} // namespace
} // namespace wg::test
