#include "core/buffer/DataFile.h"
#include "core/cells/Remote.h"
#include "core/run/Replayed.h"
#include "core/worker/Replayer.h"
#include "tests/remote/OnCluster.h"

#include <csignal>

namespace wg::test {
namespace {

using run::Status;
using worker::Client;
using worker::LinkStatus;

class OverSsh : public ClientOnCluster
{
protected:
    void SetUp() override
    {
        ClientOnCluster::SetUp();
        if (cluster)
            use(cluster->ssh());
    }
};

TEST_F(OverSsh, AllKindsOfWorkShareOneLogin)
{
    run::Request request = requestFor(smallLab);
    request.checks = run::Checks::Sampled;
    const run::Report report = finish(request);
    EXPECT_EQ(report.status(), Status::Pass) << report.verdict();
    EXPECT_EQ(report.checkedFraction, 1);
    client.compile(request, 1);
    EXPECT_EQ(awaitSignal(client, &Client::compiled).kernels.size(), 1U);
    client.snapshot(request, 0);
    const run::Buffer before = awaitSignal(client, &Client::snapshotReady).buffers.at(0);
    EXPECT_EQ(before.view(before.device).format(5), "5");
    client.sweep(request);
    EXPECT_EQ(awaitSignal(client, &Client::sweepFinished).points.at(2).status, Status::Pass);

    launchEndlessKernel();
    client.stop();
    EXPECT_EQ(finish(smallLab).status(), Status::Pass);
    EXPECT_EQ(cluster->loginCount(), 1);
    client.closeLink();
    EXPECT_TRUE(farSideClears());
}

TEST_F(OverSsh, TheDevicesAreTheFarSides)
{
    use(cluster->ssh() + " LD_LIBRARY_PATH=" MOCK_CUDA_FOLDER " MOCK_CUDA=display");
    client.listDevices();
    const run::DeviceList list = awaitSignal(client, &Client::devicesListed);
    ASSERT_EQ(list.devices.size(), 2U) << list.gpuProblem;
    EXPECT_TRUE(list.devices[0].properties.hasWatchdog);
    client.measureBandwidth("cpu");
    EXPECT_EQ(awaitSignal(client, &Client::bandwidthMeasured).error.find("link"), std::string::npos);
}

TEST_F(OverSsh, EveryViewOfALargeBufferIsTheSameAsHere)
{
    const auto subjectOf = [](const run::Report &report) {
        return std::make_shared<cells::Subject>(cells::Subject{report.buffers.at(1)});
    };
    const auto there = subjectOf(finish(wideLab));
    EXPECT_LT(cluster->bytesCarried(), 100'000U) << "the buffers have 2.4 MB";
    use({});
    const auto here = subjectOf(finish(wideLab));
    EXPECT_FALSE((cells::Subject{here->buffer, there->buffer.device}.has(cells::Source::Change)));
    EXPECT_THROW(cells::ulpHistogram(there), Error) << "its link has closed";

    use(cluster->ssh());
    const auto remote = subjectOf(finish(wideLab));
    const std::stop_source patience;
    const std::stop_token stop = patience.get_token();
    const cells::Plane a(here, cells::Source::Difference, {0, 1});
    const cells::Plane b(remote, cells::Source::Difference, {0, 1});
    ASSERT_TRUE(b.remote());
    const cells::Overview overviews[] = {cells::Overview(a), cells::Overview(b, stop)};
    EXPECT_EQ(overviews[1].range(), (cells::Range{0, 1000}));
    EXPECT_EQ(overviews[1].counts().of(cells::Mismatch), 100U);
    for (const int level : {0, 1, 2}) {
        const cells::Shading shading{.range = {0, 1000}, .ramp = cells::makeRamp({0, 0xffffff})};
        cells::Tile tiles[] = {{0, uint64_t(2 >> level)}, {0, uint64_t(2 >> level)}};
        cells::render({tiles, 1}, overviews[0], level, shading);
        cells::render({tiles + 1, 1}, overviews[1], level, shading, stop);
        EXPECT_EQ(tiles[0].pixels, tiles[1].pixels);
        EXPECT_EQ(tiles[0].marks, tiles[1].marks);
        EXPECT_FALSE(tiles[1].marks.empty());
    }
    EXPECT_EQ(cells::summarize(b, {0, 0, 500, 400}, stop).sum, 100'000);
    EXPECT_EQ(cells::histogram(b, {0, 1000}, stop).bins.back().unequal, 100U);
    EXPECT_EQ(cells::findMark(b, cells::Mismatch, 0, cells::Direction::Forward, stop), 150'008U);
    EXPECT_EQ(cells::Envelope(b, stop).reduce(0, 200'000, 2, stop).at(1).range.high, 1000);
    EXPECT_EQ(cells::errorsByIndex(remote, 0, 200'000, 40, stop).size(),
              cells::errorsByIndex(here, 0, 200'000, 40).size());
    const cells::Scatter scatter = cells::scatter(remote, 10, stop);
    EXPECT_EQ(scatter.range, cells::scatter(here, 10).range);
    EXPECT_TRUE(cells::hasElement(*remote, scatter.points.back().element)) << "a chart tells the values at its points";
    EXPECT_EQ(cells::ulpHistogram(remote, stop).bins.size(), cells::ulpHistogram(here).bins.size());

    const cells::Rect rect{3, 298, 9, 5};
    cells::Samples samples[2];
    b.fetch(rect, stop);
    a.read(samples[0], rect);
    b.read(samples[1], rect);
    EXPECT_EQ(samples[0].values, samples[1].values);
    EXPECT_EQ(samples[0].marks, samples[1].marks);
    EXPECT_FALSE(b.isAtHand(199'998));

    buffer::writeFile(path("here.csv").toStdString(), here->buffer.view(here->buffer.device));
    buffer::writeFile(path("there.csv").toStdString(), remote->buffer.view(remote->buffer.device));
    EXPECT_TRUE(read("here.csv") == read("there.csv"));
}

TEST_F(OverSsh, FilesTravelOnceAndAgainWhenTheyChange)
{
    const std::string lab = "//@ buffer int a[] = file(\"data.csv\")\n//@ launch k<<<1, 1>>>(a)\n#include \"k.h\"\n";
    const auto firstCell = [&] {
        const run::Report report = finish(lab);
        if (report.buffers.empty())
            return report.verdict();
        cells::fetchElements({report.buffers[0]}, {0});
        return report.buffers[0].view(report.buffers[0].device).format(0);
    };
    QByteArray numbers = "5\n";
    for (uint32_t i = 0, x = 1; i < 200'000; ++i)
        numbers += QByteArray::number((x = x * 1664525 + 1013904223) >> 2) + '\n';
    write("data.csv", numbers);
    write("k.h", "__global__ void k(int *a) { a[0] *= 2; }");
    bool showedProgress = false;
    QObject::connect(&client, &Client::progressed, [&](const run::Progress &progress) {
        showedProgress |= progress.stage == run::Progress::Stage::Starting && progress.fraction;
    });
    EXPECT_EQ(firstCell(), "10");
    EXPECT_TRUE(showedProgress);
    const uint64_t carried = cluster->bytesCarried();
    write("k.h", "__global__ void k(int *a) { a[0] *= 3; }");
    EXPECT_EQ(firstCell(), "15");
    EXPECT_LT(cluster->bytesCarried() - carried, 50'000U);

    write("k.h", "\n__global__ void k(int *a) { a[0] *= three; }");
    const Diagnostic error = finish(lab).compilation.diagnostics.at(0);
    EXPECT_EQ(error.file, path("k.h").toStdString());
    EXPECT_EQ(error.line, 2);
    run::Request edited = requestFor(lab);
    edited.unsavedHeaders[error.file] = "__global__ void k(int *a) {}";
    client.compile(edited, 1);
    EXPECT_EQ(awaitSignal(client, &Client::compiled).kernels.size(), 1U);

    write("k.h", "__global__ void k(int *a) {}");
    QFile::remove(path("data.csv"));
    EXPECT_PRED2(mentions, firstCell(), "data.csv");
}

TEST_F(OverSsh, AnUnsavedLabGetsItsDataByAnAbsolutePath)
{
    // The far side is this machine too, so the test looks for the copy.
    const QString data = write("data.csv", "7\n");
    run::Request request = requestFor("//@ buffer int a[] = file(\"" + data.toStdString() +
                                      "\")\n//@ launch k<<<1, 1>>>(a)\n//@ expect a[i] = 9\n"
                                      "__global__ void k(int *a) { ++a[0]; }");
    request.path.clear();
    EXPECT_EQ(finish(request).buffers.at(0).firstDeviceValue, "8");
    const QDir there(cluster->temporaryFolder());
    QFile copy(there.filePath(there.entryList({"warpglass-*"}).value(0)) + data);
    ASSERT_TRUE(copy.open(QIODevice::WriteOnly | QIODevice::ExistingOnly) && copy.write("8\n") > 0 && copy.flush());
    EXPECT_EQ(finish(request).status(), Status::Pass);
}

TEST_F(OverSsh, AProgramHasItsFilesAndIsCheckedAndReplayedThere)
{
    write("in.txt", "21");
    run::Request request = requestFor(R"(#include <cstdio>
__global__ void twice(int *a, int *unset) { a[0] *= 2; a[1] = unset[0] + 1; }
int main(int, char **argv)
{
    int value = 0, *a, *unset;
    fscanf(fopen("in.txt", "r"), "%d", &value);
    cudaMalloc(&a, 1 << 20);
    cudaMalloc(&unset, 4);
    cudaMemcpy(a, &value, 4, cudaMemcpyHostToDevice);
    twice<<<1, 1>>>(a, unset);
    cudaMemcpy(&value, a, 4, cudaMemcpyDeviceToHost);
    fprintf(fopen(argv[1], "w"), "%d", value);
    char name[] = {'x', 0};
    fopen(name, "w");
})");
    request.program.arguments = {"out.txt"};
    request.checks = run::Checks::Sampled;
    const run::Report report = finish(request);
    EXPECT_EQ(read("out.txt"), "42") << report.verdict();
    EXPECT_FALSE(QFile::exists(path("x")));
    EXPECT_TRUE(std::ranges::any_of(report.compilation.diagnostics,
                                    [](const Diagnostic &each) { return mentions(each.message, "not brought back"); }));
    EXPECT_EQ(std::ranges::count(report.findings, FindingKind::UninitializedRead, &Finding::kind), 1);

    worker::Replayer replayer;
    replayer.setRun(run::replayRequest(request, report));
    const auto why = [&] {
        std::optional<replay::Answer> answer;
        replayer.ask(this, replay::HistoryQuery{{.array = "a"}}, [&](const replay::Answer &given) { answer = given; });
        eventually([&] { return answer.has_value(); });
        return answer.value();
    };
    EXPECT_EQ(std::get<replay::History>(why()).writes.at(0).place.line, 2);
    client.closeLink();
    EXPECT_PRED2(mentions, std::get<replay::Failure>(why()).diagnostics.at(0).message, "Run again");
}

TEST_F(OverSsh, TypingNeedsNoLogin)
{
    run::Request request = requestFor(smallLab);
    request.device = "gpu:0";
    client.compile(request, 1);
    EXPECT_EQ(awaitSignal(client, &Client::compiled).kernels.size(), 1U);
    client.prepare(request);
    client.sampleDevice("0");
    EXPECT_PRED2(mentions, awaitSignal(client, &Client::deviceSampled).problem, "no link");
    EXPECT_EQ(client.linkStatus().state, LinkStatus::State::Closed);
}

TEST_F(OverSsh, ASilentLinkIsGivenUp)
{
    use(cluster->ssh(), 0, 3);
    launchEndlessKernel();
    cluster->signalClients(SIGSTOP);
    const run::Report report = awaitSignal(client, &Client::finished);
    EXPECT_PRED2(mentions, report.verdict(), "nothing came");
    cluster->signalClients(SIGCONT);
    EXPECT_TRUE(farSideClears());
}

TEST_F(OverSsh, AFetchEndsWithTheLinkEvenWithoutAnEventLoop)
{
    const run::Buffer buffer = finish(wideLab).buffers.at(1);
    cluster->signalClients(SIGKILL);
    EXPECT_THROW(buffer.view(buffer.device).fetchAll(), Error);
}

TEST_F(OverSsh, AMissingOrDifferentWarpglassGetsAdvice)
{
    use(cluster->ssh() + " PATH=/nowhere");
    EXPECT_PRED2(mentions, finish(smallLab).compilation.diagnostics.at(0).message, "not installed there");
    use(cluster->ssh("-tt lab"));
    EXPECT_PRED2(mentions, finish(smallLab).compilation.diagnostics.at(0).message, "leave out");
    write("warpglass-cli", "echo warpglass-worker 1 0.0.7; cat > /dev/null");
    use(cluster->ssh() + " sh " + path("warpglass-cli"));
    const std::string message = finish(smallLab).compilation.diagnostics.at(0).message;
    EXPECT_PRED2(mentions, message, "lab has Warpglass 0.0.7");
    EXPECT_PRED2(mentions, message, "portable archive");
}

TEST_F(OverSsh, AFailedLoginEndsASweepAtOnce)
{
    use(cluster->ssh("-o BatchMode=yes guarded"));
    client.sweep(requestFor(smallLab));
    const run::SweepReport sweep = awaitSignal(client, &Client::sweepFinished);
    EXPECT_EQ(sweep.points.size(), 1U);
    EXPECT_PRED2(mentions, sweep.diagnostics.at(0).message, "Could not log in");
    EXPECT_PRED2(mentions, client.linkStatus().details, "Permission denied");
}

} // namespace
} // namespace wg::test
