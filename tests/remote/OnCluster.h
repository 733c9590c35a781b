#pragma once

#include "core/worker/Client.h"
#include "tests/remote/cluster/Cluster.h"
#include "tests/support/Waiting.h"
#include "tests/window/Driver.h"

#include <QDir>
#include <gtest/gtest.h>

namespace wg::test {

/// 400 by 500 cells, too many to travel with the report, of which the ninth column's are wrong from row 300 on.
inline constexpr const char *wideLab = R"(//@ buffer float a[400][500] = iota
//@ buffer float b[400][500]
//@ launch twice<<<400, 500>>>(b, a)
//@ expect b[y][x] = 2 * a[y][x]
__global__ void twice(float *b, const float *a)
{
    int at = blockIdx.x * 500 + threadIdx.x;
    b[at] = 2 * a[at] + (blockIdx.x >= 300 && threadIdx.x == 8 ? 1000 : 0);
}
)";

inline constexpr const char *smallLab = R"(//@ const threads = 4
//@ buffer int a[8] = iota
//@ launch k<<<8 / threads, threads>>>(a)
//@ expect a[i] = i + 1
//@ sweep threads = 2, 4, 8
__global__ void k(int *a) { a[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
)";

inline constexpr const char *endlessLab = R"(//@ buffer int a[1] = zeros
//@ launch k<<<1, 1>>>(a)
__global__ void k(volatile int *a) { for (unsigned i = 0; a[0] >= 0; ++i) a[0] = i % 7; }
)";

inline bool mentions(const std::string &text, const std::string &words)
{
    return text.find(words) != std::string::npos;
}

class OnCluster : public testing::Test
{
protected:
    void SetUp() override
    {
        if (!Cluster::obstacle().isEmpty())
            GTEST_SKIP() << Cluster::obstacle().toStdString();
        cluster.emplace();
    }

    std::optional<Cluster> cluster;
};

/// A client like the window's, with its lab in a folder of the test's.
class ClientOnCluster : public OnCluster, public Files
{
protected:
    void use(const QString &command, double idleSeconds = 0, double patienceSeconds = 30)
    {
        client.setRemote({"lab", command, idleSeconds, patienceSeconds, false});
    }

    run::Request requestFor(const std::string &source) const
    {
        return {.source = source, .path = path("lab.cu").toStdString(), .device = "cpu", .checks = run::Checks::Off};
    }

    run::Report finish(const run::Request &request)
    {
        client.run(request);
        return awaitSignal(client, &worker::Client::finished);
    }
    run::Report finish(const std::string &source) { return finish(requestFor(source)); }

    void launchEndlessKernel()
    {
        bool isLaunching = false;
        const QObject scope;
        QObject::connect(&client, &worker::Client::progressed, &scope, [&](const run::Progress &progress) {
            isLaunching |= progress.stage == run::Progress::Stage::Launching;
        });
        client.run(requestFor(endlessLab));
        ASSERT_TRUE(eventually([&] { return isLaunching; }));
    }

    bool linkBecomes(worker::LinkStatus::State state)
    {
        return eventually([&] { return client.linkStatus().state == state; });
    }

    /// No process and no file of Warpglass's is left on the far side.
    bool farSideClears() const
    {
        return eventually([this] {
            return cluster->farProcesses("warpglass-cli").isEmpty() && QDir(cluster->temporaryFolder()).isEmpty();
        });
    }

    worker::Client client;
};

} // namespace wg::test
