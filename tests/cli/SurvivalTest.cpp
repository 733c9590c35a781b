#include "tests/cli/Cli.h"

#include <QDeadlineTimer>
#include <QThread>

using namespace wg::test;

namespace {

const QStringList underMemoryCap{"/bin/sh", "-c", "ulimit -v 3000000 && exec \"$@\"", "sh"};

const QByteArray doomed = R"(//@ const n = 33553921
//@ buffer float out[n]
//@ launch add<<<dim3(65535, 65535), 512>>>(out, n)
__global__ void add(float *out, int n)
{
    unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < n)
        out[at] += 1;
})";

QByteArray withHostFunction(const QByteArray &body)
{
    return multiply() + "//@ host reference(product)\nvoid reference(volatile float *p) { " + body + " }\n";
}

} // namespace

TEST_F(Cli, ABufferThatCannotFitIsRefusedWithBothSizes)
{
    SKIP_WITHOUT_POSIX_SHELL();
    write("lab.cu", multiply());
    const Outcome outcome =
        call({"run", "lab.cu", "--json", "--device", "cpu", "--set", "n=1000000000"}, underMemoryCap);
    EXPECT_EQ(outcome.exitCode, 2);
    EXPECT_EQ(outcome.diagnostic()["line"], 2);
    EXPECT_TRUE(says(outcome.diagnostic(), "4000000000 bytes"));
    EXPECT_TRUE(says(outcome.diagnostic(), "bytes) free"));
    EXPECT_EQ(call({"run", "lab.cu", "--json", "--device", "cpu"}, underMemoryCap)["checked_fraction"], 1);
}

TEST_F(Cli, AnEndlessSourceIsRefusedUnderAMemoryCap)
{
    SKIP_WITHOUT_POSIX_SHELL();
    const Outcome outcome = call({"run", "/dev/zero", "--json"}, underMemoryCap);
    EXPECT_EQ(outcome.exitCode, 2);
    EXPECT_EQ(outcome["status"], "error");
}

TEST_F(Cli, ARunawayCompileIsStopped)
{
    QByteArray source = "#define M0 at++;\n";
    for (int i = 1; i <= 30; ++i)
        source += QString("#define M%1 M%2 M%2\n").arg(i).arg(i - 1).toUtf8();
    const Outcome outcome = runLab(source + multiply("M30"), {"--timeout", "0.5", "--no-checks"});
    EXPECT_EQ(outcome.exitCode, 2);
    EXPECT_TRUE(says(outcome.diagnostic(), "compiler was stopped"));
}

TEST_F(Cli, AnEndlessKernelIsOneTimeoutAtItsLine)
{
    const Outcome outcome = runLab(multiply("while (*(volatile float *)a != 12345) {}"), {"--timeout", "2"});
    EXPECT_EQ(outcome.exitCode, 1);
    ASSERT_EQ(outcome["findings"].toArray().size(), 1) << outcome;
    EXPECT_EQ(outcome.finding()["kind"], "timeout");
    EXPECT_EQ(outcome.finding()["line"], 11);
}

TEST_F(Cli, EndlessRecursionIsOneMessage)
{
    const Outcome outcome =
        runLab("__device__ __noinline__ int f(int x) { return x < 0 ? 0 : f(x + 1) ^ f(x + 2); }\n" +
               multiply("if (at < n) product[at] = f(at);"));
    EXPECT_EQ(outcome.exitCode, 1);
    ASSERT_EQ(outcome["findings"].toArray().size(), 1) << outcome;
    EXPECT_TRUE(says(outcome.finding(), "recursion"));
}

TEST_F(Cli, AFloodOfOutputIsCut)
{
    const Outcome outcome = runLab(multiply(R"(for (int i = 0; i < 30; ++i) printf("%200d\n", i);)"), {"--no-checks"});
    const QString output = outcome["stdout"].toString();
    EXPECT_LT(output.size(), (1 << 20) + 200);
    EXPECT_TRUE(output.endsWith("is kept.]\n")) << output.right(100).toStdString();
}

TEST_F(Cli, HostCodeThatCrashesOrHangsIsAFindingAtItsDirective)
{
    keepVariable("PATH");
    const Outcome crash = runLab(withHostFunction("p[1LL << 44] = 1;"));
    EXPECT_EQ(crash.exitCode, 1);
    EXPECT_EQ(crash.finding()["kind"], "host-crash") << crash;
    EXPECT_EQ(crash.finding()["line"], 13);
    EXPECT_EQ(crash["checked_fraction"], 1);
    const Outcome hang = runLab(withHostFunction("for (;;) *p = 1;"), {"--timeout", "4"});
    EXPECT_EQ(hang.finding()["kind"], "timeout") << hang;
    EXPECT_EQ(hang.finding()["line"], 13);
}

TEST_F(Cli, ADoomedLaunchShowsItsMistakesAndAnEstimateAndItsWorkersDieWithIt)
{
    write("lab.cu", doomed);
    QProcess process;
    process.setProcessChannelMode(QProcess::MergedChannels);
    start(process, {"run", "lab.cu", "--device", "cpu"});
    QByteArray text;
    const QDeadlineTimer deadline(120'000);
    while (!(text.contains("[race]") && text.contains("[uninitialized-read]") && text.contains(" left"))) {
        ASSERT_TRUE(process.waitForReadyRead(int(deadline.remainingTime()))) << text.toStdString();
        text += process.readAll();
    }

    const QList<qint64> workers = processes().keys(process.processId());
    EXPECT_EQ(workers.size(), 2);
    process.kill();
    process.waitForFinished();
    for (const qint64 worker : workers) {
        while (processes().contains(worker)) {
            ASSERT_FALSE(deadline.hasExpired());
            QThread::msleep(20);
        }
    }
}
