#include "tests/cli/Cli.h"

// Each lab's NPY file is what an H200 computed, in the optimised and in the -G build alike.
namespace wg::test {
namespace {

constexpr const char *labFolder = WARPGLASS_SOURCE_DIR "/tests/cpu_labs/labs";

QByteArray contentsOf(const QString &name)
{
    QFile file(QDir(labFolder).filePath(name));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

class Lab : public Cli, public testing::WithParamInterface<QString>
{
protected:
    Outcome run(const QString &device, const QByteArray &directives, const QStringList &options)
    {
        write(GetParam() + ".npy", contentsOf(GetParam() + ".npy"));
        return runLab(contentsOf(GetParam() + ".cu") + directives, options, device);
    }

    static void expectClean(const Outcome &outcome)
    {
        EXPECT_EQ(outcome["status"], "pass") << outcome;
        EXPECT_TRUE(outcome["findings"].toArray().isEmpty()) << outcome;
        EXPECT_EQ(outcome["stdout"].toString(), QString::fromUtf8(contentsOf(GetParam() + ".txt")));
    }
};

TEST_P(Lab, MatchesAndRaisesNoFinding)
{
    const Outcome outcome = run("cpu", {}, {"--check-all"});
    expectClean(outcome);
    EXPECT_EQ(outcome["checked_fraction"], 1) << outcome;
}

TEST_P(Lab, MatchesInTheDebugBuild)
{
    expectClean(run("cpu", "//@ options -G\n", {"--no-checks"}));
}

QStringList labNames()
{
    return QDir(labFolder).entryList({"*.cu"}).replaceInStrings(".cu", "");
}

INSTANTIATE_TEST_SUITE_P(, Lab, testing::ValuesIn(labNames()), [](const auto &lab) { return lab.param.toStdString(); });

} // namespace
} // namespace wg::test
