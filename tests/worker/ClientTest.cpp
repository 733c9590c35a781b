#include "core/worker/Client.h"
#include "core/os/Process.h"
#include "tests/support/System.h"
#include "tests/support/Waiting.h"

#include <QCoreApplication>
#include <QFile>
#include <QScopeGuard>

#include <gtest/gtest.h>

using namespace wg;
using run::Status;
using test::awaitSignal;
using worker::Client;

namespace {

/// `statement` stands on line 7.
run::Request labWith(const std::string &statement)
{
    return {.source = "//@ const threads = 100\n//@ buffer int a[50000] = iota\n"
                      "//@ launch k<<<50000 / threads, threads>>>(a)\n//@ expect a[i] = i + 1\n"
                      "//@ sweep threads = 50, 300, 2000\n"
                      "__global__ void k(volatile int *a) { int i = blockIdx.x * blockDim.x + threadIdx.x;\n" +
                      statement + "\n}",
            .device = "cpu"};
}

const run::Request passing = labWith("a[i] = a[i] + 1;");
const run::Request endless = labWith("while (a[i] >= 0) {}");

using test::childProcesses;

class WorkerClient : public testing::Test
{
protected:
    run::Report finish(const run::Request &request)
    {
        m_client.run(request);
        return awaitSignal(m_client, &Client::finished);
    }

    void launch(const run::Request &request)
    {
        bool isLaunching = false;
        QObject scope;
        QObject::connect(&m_client, &Client::progressed, &scope, [&](const run::Progress &progress) {
            isLaunching |= progress.stage == run::Progress::Stage::Launching;
        });
        m_client.run(request);
        while (!isLaunching)
            awaitSignal(m_client, &Client::progressed);
    }

    Client m_client;
};

} // namespace

TEST_F(WorkerClient, ResultsComeBeforeTheChecks)
{
    m_client.prepare(passing);
    m_client.run(passing);
    const run::Report results = awaitSignal(m_client, &Client::resultsReady);
    EXPECT_EQ(results.checks, run::CheckState::Running);
    EXPECT_TRUE(m_client.isBusy());
    const run::Report whole = awaitSignal(m_client, &Client::finished);
    EXPECT_EQ(whole.status(), Status::Pass) << whole.verdict();
    EXPECT_EQ(whole.checkedFraction, 1);
    EXPECT_EQ(whole.buffers[0].device, results.buffers[0].device);
    EXPECT_FALSE(m_client.isBusy());
}

TEST_F(WorkerClient, HeldValuesSurviveLaterRuns)
{
    const run::Buffer held = finish(passing).buffers[0];
    for (const char *statement : {"a[i] = 7;", "a[i] = 8;"})
        EXPECT_EQ(finish(labWith(statement)).status(), Status::Wrong);
    EXPECT_EQ(held.view(held.device).format(49999), "50000");
}

TEST_F(WorkerClient, OnlyTheNewestRevisionIsAnswered)
{
    std::vector<quint64> revisions;
    QObject::connect(&m_client, &Client::compiled, [&](quint64 revision) { revisions.push_back(revision); });
    m_client.compile(passing, 1);
    m_client.compile(passing, 2);
    m_client.compile(labWith("a[j] = 1;"), 3);
    const run::Compilation compilation = awaitSignal(m_client, &Client::compiled);
    EXPECT_EQ(revisions, std::vector<quint64>{3});
    ASSERT_TRUE(hasErrors(compilation.diagnostics));
    EXPECT_EQ(compilation.diagnostics[0].line, 7);
}

TEST_F(WorkerClient, ANewEditDisplacesARunawayCompile)
{
    std::string macros = "\n#define M0 a[0] = 1;\n";
    for (int i = 1; i <= 30; ++i)
        macros += QString("#define M%1 M%2 M%2\n").arg(i).arg(i - 1).toStdString();
    m_client.compile(labWith(macros + "M30"), 1);
    m_client.compile(passing, 2);
    EXPECT_EQ(awaitSignal(m_client, &Client::compiled).kernels.size(), 1U);
}

TEST_F(WorkerClient, StopEndsAnEndlessKernelAndTheNextRunPasses)
{
    launch(endless);
    std::optional<run::Report> stopped;
    QObject::connect(&m_client, &Client::finished, [&](const run::Report &report) { stopped = report; });
    m_client.stop();
    ASSERT_TRUE(stopped);
    EXPECT_EQ(stopped->status(), Status::Stopped);
    EXPECT_EQ(finish(passing).status(), Status::Pass);
}

TEST_F(WorkerClient, ARunReplacesTheOneInProgress)
{
    launch(endless);
    EXPECT_EQ(finish(passing).status(), Status::Pass);
}

TEST_F(WorkerClient, AStalledLaunchSaysSoBeforeItIsEnded)
{
    launch(endless);
    const auto progress = awaitSignal(m_client, &Client::progressed);
    EXPECT_NE(progress.text().find("a loop that never ends"), std::string::npos) << progress.text();
}

TEST_F(WorkerClient, KilledWorkersGiveOneMessageAndTheNextRunPasses)
{
    launch(endless);
    for (const qint64 id : childProcesses())
        os::killWorker(id);
    const run::Report report = awaitSignal(m_client, &Client::finished);
    EXPECT_EQ(report.status(), Status::Error);
    EXPECT_NE(report.verdict().find("ended unexpectedly"), std::string::npos) << report.verdict();
    test::pause(100);
    EXPECT_EQ(finish(passing).status(), Status::Pass);
}

TEST_F(WorkerClient, WorkersThatDiedUnnoticedCostNoRun)
{
    finish(passing);
    test::pause(100); // The spare starts.
    for (const qint64 id : childProcesses())
        os::killWorker(id);
    const run::Report report = finish(passing);
    EXPECT_EQ(report.status(), Status::Pass) << report.verdict();
    EXPECT_EQ(report.checks, run::CheckState::Done);
}

TEST_F(WorkerClient, ASweepJudgesEachPoint)
{
    m_client.sweep(passing);
    const run::SweepReport sweep = awaitSignal(m_client, &Client::sweepFinished);
    ASSERT_EQ(sweep.points.size(), 3U);
    EXPECT_EQ(sweep.points[0].status, Status::Pass);
    EXPECT_EQ(sweep.points[1].status, Status::Wrong);
    EXPECT_EQ(sweep.points[2].status, Status::Error);
    EXPECT_NE(sweep.points[2].problem.find("1024"), std::string::npos);
}

TEST_F(WorkerClient, ASnapshotBeforeTheFirstLaunchHoldsTheFill)
{
    m_client.snapshot(passing, 0);
    const run::Buffer buffer = awaitSignal(m_client, &Client::snapshotReady).buffers.at(0);
    EXPECT_EQ(buffer.view(buffer.device).format(5), "5");
}

TEST_F(WorkerClient, ALaunchThatWouldOutlastTheWatchdogWaitsForConsent)
{
    const QByteArray libraries = qgetenv(test::libraryPathVariable);
    const QScopeGuard restore([&] { qputenv(test::libraryPathVariable, libraries); });
    qputenv(test::libraryPathVariable, test::libraryPathWith(MOCK_CUDA_FOLDER));
    qputenv("MOCK_CUDA", "display");
    run::Request request{.source = "//@ buffer int a[512]\n//@ launch k<<<dim3(65535, 65535), 512>>>(a)\n"
                                   "__global__ void k(volatile int *a) { a[threadIdx.x] = blockIdx.x; }",
                         .device = "gpu",
                         .checks = run::Checks::Off,
                         .risksWatchdog = false};
    const run::Report asked = finish(request);
    EXPECT_TRUE(asked.needsConsent) << asked.verdict();
    EXPECT_EQ(asked.launchCount, 0U);
    request.risksWatchdog = true;
    EXPECT_EQ(finish(request).launchCount, 1U);
}

TEST(WorkerLifetime, NoWorkerOutlivesItsClientButReportsDo)
{
    auto client = std::make_unique<Client>();
    client->run(passing);
    const run::Buffer buffer = awaitSignal(*client, &Client::finished).buffers.at(0);
    client->run(endless);
    EXPECT_FALSE(childProcesses().empty());
    client.reset();
    EXPECT_TRUE(childProcesses().empty());
    EXPECT_EQ(buffer.view(buffer.device).format(1), "2");
}

TEST(WorkerLifetime, AMissingProgramIsAnOrdinaryAnswer)
{
    Client client({.program = "/nowhere/warpglass-cli"});
    client.run(passing);
    EXPECT_NE(awaitSignal(client, &Client::finished).verdict().find("/nowhere/warpglass-cli"), std::string::npos);
}

int main(int argc, char **argv)
{
    testing::InitGoogleTest(&argc, argv);
    const QCoreApplication application(argc, argv);
    return RUN_ALL_TESTS();
}
