#include "tests/cli/Cli.h"

#include <QFileInfo>

#include <algorithm>

using namespace wg::test;

namespace {

const QDir casesFolder(WARPGLASS_SOURCE_DIR "/tests/cases");

std::vector<std::string> casesIn(const QStringList &folders)
{
    std::vector<std::string> cases;
    for (const QString &folder : folders) {
        for (const QString &name : QDir(casesFolder.filePath(folder)).entryList({"*.cu"}))
            cases.push_back((folder + '/' + name).toStdString());
    }
    return cases;
}

/// Empty for a case that must be clean.
QJsonObject expectationFor(const QFileInfo &file)
{
    QFile table(file.dir().filePath("expected.json"));
    if (!table.open(QIODevice::ReadOnly))
        return {};
    return QJsonDocument::fromJson(table.readAll())[file.completeBaseName()].toObject();
}

bool namesTheMistake(const Outcome &outcome, const QJsonArray &kinds, const QJsonArray &lines)
{
    const auto fits = [&](const QJsonValue &kind, const QJsonValue &line) {
        return kinds.contains(kind) && (lines.isEmpty() || lines.contains(line));
    };
    bool isNamed = false;
    for (const QJsonValue finding : outcome["findings"].toArray())
        isNamed |= fits(finding["kind"], finding["line"]) || fits(finding["kind"], finding["other_line"]);
    for (const QJsonValue diagnostic : outcome["diagnostics"].toArray())
        isNamed |= diagnostic["severity"] == "error" && fits("diagnostic", diagnostic["line"]);
    for (const QJsonValue diff : outcome["diffs"].toArray())
        isNamed |= diff["mismatches"] != 0 && fits("mismatch", {});
    return isNamed;
}

class Case : public Cli, public testing::WithParamInterface<std::string>
{
};

std::string caseName(const testing::TestParamInfo<std::string> &info)
{
    std::string name = info.param.substr(0, info.param.size() - 3);
    std::ranges::replace_if(
        name, [](unsigned char letter) { return !std::isalnum(letter); }, '_');
    return name;
}

} // namespace

TEST_P(Case, GetsItsVerdict)
{
    const QFileInfo file(casesFolder.filePath(QString::fromStdString(GetParam())));
    const QJsonObject expected = expectationFor(file);
    const QJsonArray kinds = expected["kinds"].toArray();
    keepVariable("PATH");
    QStringList arguments{"run", file.filePath(), "--json", "--device", "cpu"};
    if (kinds.contains("timeout"))
        arguments << "--timeout"
                  << "2";

    const Outcome outcome = call(arguments);
    ASSERT_EQ(outcome.exitCode, expected["exit"].toInt()) << outcome;
    if (!expected.isEmpty()) {
        EXPECT_TRUE(namesTheMistake(outcome, kinds, expected["lines"].toArray())) << outcome;
        return;
    }
    EXPECT_EQ(outcome["findings"], QJsonArray());
    EXPECT_GT(outcome["checked_fraction"].toDouble(), 0) << outcome;
    if (QFile printed(file.dir().filePath(file.completeBaseName() + ".stdout")); printed.open(QIODevice::ReadOnly)) {
        EXPECT_EQ(outcome["stdout"].toString(), QString(printed.readAll()));
    } else if (!GetParam().starts_with("faulty")) {
        EXPECT_EQ(outcome["status"], "pass");
    }
}

INSTANTIATE_TEST_SUITE_P(Cases, Case, testing::ValuesIn(casesIn({"correct", "faulty", "files", "programs"})), caseName);
