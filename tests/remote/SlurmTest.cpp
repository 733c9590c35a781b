#include "tests/remote/OnCluster.h"

#include <QCoreApplication>

#include <csignal>

namespace wg::test {
namespace {

class OverSlurm : public ClientOnCluster
{
protected:
    using State = worker::LinkStatus::State;

    void SetUp() override
    {
        ClientOnCluster::SetUp();
        if (!cluster)
            return;
        cluster->startSlurm();
        use(command());
    }

    QString command() const { return cluster->ssh() + " srun --gres=gpu:1"; }

    bool jobsBecome(const QStringList &states) const
    {
        return eventually([&] {
            pause(100);
            return cluster->jobs() == states;
        });
    }
};

TEST_F(OverSlurm, TheCommandLineRunsALabAndLeavesNoJob)
{
    QProcess cli;
    cli.start(QCoreApplication::applicationDirPath() + "/warpglass-cli",
              {"run", write("lab.cu", wideLab), "--remote", command(), "--dump", "b=" + path("b.npy")});
    ASSERT_TRUE(cli.waitForFinished(120'000));
    EXPECT_EQ(cli.exitCode(), 1) << cli.readAllStandardError().toStdString();
    EXPECT_PRED2(mentions, cli.readAllStandardOutput().toStdString(), "b[300][8]");
    float last = 0;
    std::memcpy(&last, read("b.npy").right(4).constData(), sizeof last);
    EXPECT_EQ(last, 2 * 199'999);
    EXPECT_TRUE(jobsBecome({}));
    EXPECT_TRUE(farSideClears());
}

TEST_F(OverSlurm, InATerminalSshAsksForThePasswordAndCtrlCLeavesTheQueue)
{
    cluster->occupyNode("other");
    QProcess terminal;
    terminal.setProcessChannelMode(QProcess::MergedChannels);
    terminal.start("script", {"--quiet", "--command",
                              QString("exec '%1/warpglass-cli' devices --remote '%2 srun'")
                                  .arg(QCoreApplication::applicationDirPath(), cluster->ssh("guarded")),
                              "/dev/null"});
    QByteArray screen;
    const auto shows = [&](const char *words) {
        return eventually([&] { return (screen += terminal.readAll()).contains(words); });
    };
    ASSERT_TRUE(shows("password:")) << screen.toStdString();
    terminal.write(QByteArray(Cluster::password) + '\n');
    ASSERT_TRUE(shows("queued and waiting")) << screen.toStdString();
    EXPECT_FALSE(screen.contains(Cluster::password));
    terminal.write("\x03");
    EXPECT_TRUE(terminal.waitForFinished());
    EXPECT_TRUE(jobsBecome({"RUNNING"}));
}

TEST_F(OverSlurm, AWaitInTheQueueIsShownAndCanBeCancelledOrWaitedOut)
{
    cluster->occupyNode("other");
    client.run(requestFor(smallLab));
    ASSERT_TRUE(linkBecomes(State::Queued));
    EXPECT_PRED2(mentions, client.linkStatus().text, "job 2");
    EXPECT_EQ(cluster->jobs(), (QStringList{"RUNNING", "PENDING"}));
    client.stop();
    EXPECT_TRUE(jobsBecome({"RUNNING"}));

    client.run(requestFor(smallLab));
    ASSERT_TRUE(linkBecomes(State::Queued));
    cluster->cancelJobs("other");
    EXPECT_EQ(awaitSignal(client, &worker::Client::finished).status(), run::Status::Pass);
    launchEndlessKernel();
    client.stop();
    EXPECT_EQ(finish(smallLab).status(), run::Status::Pass);
    EXPECT_EQ(cluster->loginCount(), 2);
    EXPECT_TRUE(jobsBecome({"RUNNING"}));
}

TEST_F(OverSlurm, AJobBehindTwoLoginsLeavesTheQueueToo)
{
    cluster->occupyNode("other");
    use(cluster->ssh() + ' ' + cluster->ssh() + " srun --gres=gpu:1");
    client.run(requestFor(smallLab));
    ASSERT_TRUE(linkBecomes(State::Queued));
    EXPECT_EQ(cluster->loginCount(), 2);
    client.stop();
    EXPECT_TRUE(jobsBecome({"RUNNING"}));

    cluster->cancelJobs("other");
    EXPECT_EQ(finish(smallLab).status(), run::Status::Pass);
}

TEST_F(OverSlurm, ADroppedLinkLeavesNoJobAndTheNextRunConnectsAgain)
{
    launchEndlessKernel();
    cluster->signalClients(SIGKILL);
    const run::Report report = awaitSignal(client, &worker::Client::finished);
    EXPECT_EQ(report.status(), run::Status::Error);
    EXPECT_PRED2(mentions, report.verdict(), "was lost");
    EXPECT_TRUE(jobsBecome({}));
    EXPECT_TRUE(farSideClears());
    EXPECT_EQ(finish(smallLab).status(), run::Status::Pass);
}

TEST_F(OverSlurm, AJobThatSlurmEndsLeavesNoFiles)
{
    use(command() + " --job-name=mine");
    launchEndlessKernel();
    cluster->cancelJobs("mine");
    EXPECT_EQ(awaitSignal(client, &worker::Client::finished).status(), run::Status::Error);
    EXPECT_TRUE(farSideClears());
}

TEST_F(OverSlurm, AnIdleClientGivesItsGpuBackButABusyOneDoesNot)
{
    use(command(), 0.3);
    launchEndlessKernel();
    pause(600);
    EXPECT_EQ(client.linkStatus().state, State::Open);

    QTimer sampler;
    sampler.callOnTimeout([this] { client.sampleDevice("0"); });
    sampler.start(50);
    const run::Buffer kept = finish(smallLab).buffers.at(0);
    ASSERT_TRUE(linkBecomes(State::Closed));
    EXPECT_EQ(client.linkStatus().cause, worker::LinkStatus::Cause::Idleness);
    EXPECT_TRUE(jobsBecome({}));
    EXPECT_EQ(kept.view(kept.device).format(7), "8");
    EXPECT_EQ(cluster->loginCount(), 1);
}

TEST_F(OverSlurm, AProgramKeepsItsGpuWhileItComputesButNotWhileItWaitsForInput)
{
    use(command(), 0.5);
    run::Request request = requestFor(R"(#include <cstdio>
#include <ctime>
int main()
{
    for (time_t start = time(nullptr); time(nullptr) < start + 3;) {}
    puts("done");
    fflush(stdout);
    return getchar();
})");
    request.program.isInteractive = true;
    std::string output;
    QObject::connect(&client, &worker::Client::progressed, [&](const run::Progress &each) { output += each.output; });
    EXPECT_PRED2(mentions, finish(request).verdict(), "was idle");
    EXPECT_EQ(output, "done\n");
    EXPECT_TRUE(jobsBecome({}));
}

TEST_F(OverSlurm, WhatSlurmRefusesIsPassedOn)
{
    use(command() + " --partition=nonesuch");
    EXPECT_PRED2(mentions, finish(smallLab).compilation.diagnostics.at(0).notes.at(0), "nonesuch");
    use(command() + " /nowhere/warpglass-cli");
    EXPECT_PRED2(mentions, finish(smallLab).compilation.diagnostics.at(0).message, "not installed there");
}

} // namespace
} // namespace wg::test
