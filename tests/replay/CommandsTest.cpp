#include "tests/cli/Cli.h"

namespace wg::test {
namespace {

class Commands : public Cli
{
protected:
    Outcome ask(const QByteArray &source, const QStringList &arguments)
    {
        write("lab.cu", source);
        return call(QStringList{arguments.front(), "lab.cu", "--json", "--device", "cpu"} + arguments.mid(1));
    }
};

QByteArray fileOf(const QString &path)
{
    QFile file(WARPGLASS_SOURCE_DIR "/tests/" + path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// Over the lines in [first, end).
int totalOf(const Outcome &outcome, const QString &key, qsizetype first = 0, qsizetype end = INT_MAX)
{
    int total = 0;
    for (const QJsonValue line : outcome["profile"].toArray())
        total += line["line"].toInt() >= first && line["line"].toInt() < end ? line[key].toInt() : 0;
    return total;
}

TEST_F(Commands, WhyListsWhatAProgramsHostWritesToo)
{
    const QByteArray program = R"(__global__ void add(int *p, int by) { p[threadIdx.x] += by; }
int main()
{
    int h[4] = {1, 2, 3, 4}, *a, *b, *m;
    cudaMalloc(&a, 16), cudaMalloc(&b, 16), cudaMallocManaged(&m, 16);
    cudaMemcpy(a, h, 16, cudaMemcpyHostToDevice);
    add<<<1, 4>>>(a, 10);
    cudaMemcpy2D(b, 8, a + 1, 4, 4, 2, cudaMemcpyDeviceToDevice);
    cudaMemset(a + 2, 0, 4);
    m[0] = 5;
    add<<<1, 1>>>(m, 1);
    add<<<1, 4>>>(a, 100);
    cudaMemcpy(a, h + 3, 4, cudaMemcpyHostToDevice);
})";
    const auto historyOf = [&](const QString &cell) {
        const Outcome outcome = ask(program, {"why", cell});
        EXPECT_EQ(outcome["diagnostics"], QJsonArray()) << outcome;
        QStringList writes;
        for (const QJsonValue write : outcome["host_writes"].toArray())
            writes << QStringLiteral("%1 after %2 %3")
                          .arg(write["value"].toInt())
                          .arg(write["launches_before"].toInt())
                          .arg(write["source"].toString())
                          .trimmed();
        return writes.join(',').toStdString();
    };
    EXPECT_EQ(historyOf("b[2]"), "13 after 1 a[2]");
    EXPECT_EQ(historyOf("b[1]"), "");
    EXPECT_EQ(historyOf("a[0]"), "4 after 3");
    EXPECT_EQ(historyOf("m[0]"), "5 after 1");
    const Outcome text = call({"why", "lab.cu", "a[2]", "--device", "cpu"});
    EXPECT_TRUE(text.out.contains("line 1: 13\n  the host, line 9: 0\n  launch 2, thread 2 of block 0, line 1: 100\n"))
        << text;
}

TEST_F(Commands, WhyListsTheWritesOfAnElement)
{
    const Outcome outcome =
        ask(multiply("if (at < n) { product[at] = 2; product[at] += at; }"), {"why", "product[145]"});
    EXPECT_EQ(outcome.exitCode, 0) << outcome;
    ASSERT_EQ(outcome["writes"].toArray().size(), 2) << outcome;
    const QJsonValue last = outcome["writes"][1];
    EXPECT_EQ(last["launch"], 0);
    EXPECT_EQ(last["block"], (QJsonArray{1, 0, 0}));
    EXPECT_EQ(last["thread"], (QJsonArray{17, 0, 0}));
    EXPECT_EQ(last["line"], 11);
    EXPECT_EQ(last["value"], 147);
    EXPECT_EQ(outcome["diagnostics"], QJsonArray());
    EXPECT_TRUE(call({"why", "lab.cu", "a[1]", "--device", "cpu"}).out.startsWith("No thread wrote a[1]"));

    const Outcome outside = ask(multiply(), {"why", "product[17]", "--set", "n=10"});
    EXPECT_EQ(outside.exitCode, 2);
    EXPECT_TRUE(says(outside.diagnostic(), "product[10]"));
}

TEST_F(Commands, WhySaysWhenTheRunTookAnotherCourse)
{
    // The optimiser lets every thread assume that it is the one that set `s`.
    const Outcome outcome =
        ask(multiply("__shared__ float s; s = at; if (at < n) product[at] = s;"), {"why", "product[3]"});
    EXPECT_TRUE(says(outcome.diagnostic(), "one possible history")) << outcome;
}

TEST_F(Commands, TraceGivesValuesAsEachLineIsReached)
{
    const Outcome outcome = ask(multiply("float v[2], *p = product + at; v[1] = 0.5f;\n if (at < n) *p = v[1];"),
                                {"trace", "--block", "1,0,0", "--thread", "17,0,0", "--launch", "0"});
    EXPECT_EQ(outcome.exitCode, 0) << outcome;
    const QJsonValue steps = outcome["steps"];
    ASSERT_EQ(steps.toArray().size(), 4) << outcome;
    EXPECT_EQ(steps[0]["line"], 10);
    EXPECT_EQ(steps[0]["variables"]["n"], 400);
    EXPECT_TRUE(steps[0]["variables"]["at"].isUndefined());
    EXPECT_EQ(steps[1]["variables"]["at"], 145);
    EXPECT_EQ(steps[2]["variables"]["p"], "product + 145");
    EXPECT_EQ(steps[2]["variables"]["v"], (QJsonArray{QJsonValue(), 0.5}));
    for (const QString position : {"4,0,0", "-1", "x"})
        EXPECT_EQ(ask(multiply(), {"trace", "--block", position})["status"], "error") << position.toStdString();
}

TEST_F(Commands, ProfileAgreesWithTheSampleCases)
{
    const QJsonObject cases = QJsonDocument::fromJson(fileOf("cases/profile/expected.json")).object();
    ASSERT_FALSE(cases.isEmpty());
    for (const QString &name : cases.keys()) {
        const Outcome outcome = runLab(fileOf("cases/profile/" + name + ".cu"), {"--profile", "--no-checks"});
        for (const QString &key : cases[name].toObject().keys())
            EXPECT_EQ(totalOf(outcome, key), cases[name][key].toInt())
                << name.toStdString() << ' ' << key.toStdString();
    }
}

TEST_F(Commands, ProfileAgreesWithNsightCompute)
{
    const QByteArray source = fileOf("replay/patterns.cu");
    const Outcome outcome = runLab(source, {"--profile", "--no-checks"});
    const QList<QByteArray> lines = source.split('\n');
    int patterns = 0;
    for (qsizetype at = 0; at < lines.size(); ++at) {
        if (!lines[at].startsWith("// counted: "))
            continue;
        const auto total = [&](const char *key) { return totalOf(outcome, key, at + 1, lines.indexOf("}", at) + 2); };
        EXPECT_EQ(QString("// counted: %1 %2 %3")
                      .arg(total("global_requests"))
                      .arg(total("global_sectors"))
                      .arg(total("shared_wavefronts")),
                  QString(lines[at]))
            << lines[at + 1].toStdString();
        ++patterns;
    }
    EXPECT_EQ(patterns, 76);
}

TEST_F(Commands, ProfileCountsRunsLanesAndArithmetic)
{
    const Outcome outcome = runLab(multiply("if (at < n)\n product[at] = a[at] * b[at];"), {"--profile"});
    EXPECT_EQ(totalOf(outcome, "executions", 11, 12), 16);
    EXPECT_EQ(totalOf(outcome, "divergent_branches"), 1);
    EXPECT_EQ(totalOf(outcome, "executions", 12, 13), 13);
    EXPECT_EQ(totalOf(outcome, "active_lanes", 12, 13), 400);
    EXPECT_EQ(outcome["profile_totals"]["bytes_touched"], 4800);
    EXPECT_EQ(outcome["profile_totals"]["float_operations"], 400);
}

TEST_F(Commands, BudgetsDemandABetterPattern)
{
    const QByteArray budgets = "//@ budget bank_conflicts <= 0\n//@ budget sectors_per_request <= 4\n//@ budget "
                               "global_reads_per_thread <= 1\n";
    EXPECT_EQ(runLab(fileOf("cases/profile/transpose_padded.cu") + budgets).exitCode, 0);
    const Outcome conflicts = runLab(fileOf("cases/profile/transpose_unpadded.cu") + budgets, {"--no-checks"});
    EXPECT_EQ(conflicts.exitCode, 1);
    EXPECT_EQ(conflicts.finding()["kind"], "over-budget");
    EXPECT_EQ(conflicts.finding()["line"], 13);
    EXPECT_TRUE(says(conflicts.finding(), "tile[32][33]"));

    const Outcome strided = runLab(multiply("if (at < n) product[at] = a[at] * b[at * 8 % n];") + budgets);
    ASSERT_EQ(strided["findings"].toArray().size(), 2) << strided;
    EXPECT_TRUE(says(strided["findings"][0], "8 elements apart"));
    EXPECT_TRUE(says(strided["findings"][1], "global_reads_per_thread is 2"));
}

} // namespace
} // namespace wg::test
