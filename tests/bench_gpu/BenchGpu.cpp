// Times the client as the window uses it, with the checks on: bench_gpu [DEVICE]. peers.py does the same work with CuPy
// and with nvcc. Each round has a new kernel and new seeds, so that nothing is left over but what an edit would leave.

#include "core/worker/Client.h"
#include "tests/support/Waiting.h"

#include <QCoreApplication>
#include <QElapsedTimer>

#include <fmt/core.h>

using namespace wg;
using worker::Client;

namespace {

constexpr const char *hostFunction = R"(//@ host reference(product, a, b, n)
void reference(float *product, const float *a, const float *b, int n)
{
    for (int i = 0; i < n; ++i)
        product[i] = a[i] * b[i];
})";

class Bench
{
public:
    explicit Bench(std::string device) : m_device(std::move(device)) {}

    /// `prepare` gives the client the typing pause; `between` is what goes wrong before each round.
    void measure(const char *title, int rounds, uint64_t elements, bool prepare,
                 const std::function<void()> &between = {});
    void fault();
    void setPause(int milliseconds) { m_pauseMilliseconds = milliseconds; }
    void useHostFunction(bool uses) { m_usesHostFunction = uses; }
    void stop();

private:
    run::Request multiply(uint64_t elements, const std::string &extra = {});

    std::string m_device;
    Client m_client;
    int m_edits = 0;
    int m_pauseMilliseconds = 200;
    bool m_usesHostFunction = false;
};

run::Request Bench::multiply(uint64_t elements, const std::string &extra)
{
    ++m_edits;
    return {.source = fmt::format(R"(//@ const n = {0}
//@ buffer float a[n] = randn({1})
//@ buffer float b[n] = randn({2})
//@ buffer float product[n]
//@ launch multiply<<<ceil_div(n, 128), 128>>>(product, a, b, n)
{4}
__global__ void multiply(float *product, const float *a, const float *b, int n)
{{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    {3}
    if (at < n && n != -{1})
        product[at] = a[at] * b[at];
}})",
                                  elements, 2 * m_edits, 2 * m_edits + 1, extra,
                                  m_usesHostFunction ? hostFunction : "//@ expect product[i] = a[i] * b[i]"),
            .device = m_device};
}

void Bench::measure(const char *title, int rounds, uint64_t elements, bool prepare,
                    const std::function<void()> &between)
{
    std::vector<double> samples;
    run::Report shown; // The window holds the last report while the next is made.
    const auto phases = [&](const char *label) {
        const run::Timings &t = shown.timings;
        fmt::print("    {} {:.1f} ms: compile {:.2f}, fill {:.2f}, upload {:.2f}, kernel {:.4f}, download {:.2f}, "
                   "expect {:.2f}, "
                   "compare {:.2f}; in the worker {:.2f}; checks, afterwards, {:.1f}\n",
                   label, samples.back(), t.compile.median, t.fill.median, t.upload.median, t.kernel.median,
                   t.download.median, t.expect.median, t.compare.median, t.total.median, t.checks.median);
    };
    fmt::print("{}\n", title);
    for (int round = 0; round < rounds; ++round) {
        const run::Request request = multiply(elements);
        if (prepare)
            m_client.prepare(request);
        test::pause(between || round == 0 ? 1500 : m_pauseMilliseconds);
        if (between)
            between();
        QElapsedTimer timer;
        timer.start();
        m_client.run(request);
        test::awaitSignal(m_client, &Client::resultsReady);
        samples.push_back(double(timer.nsecsElapsed()) / 1e6);
        shown = test::awaitSignal(m_client, &Client::finished);
        if (shown.status() != run::Status::Pass)
            throw Error(shown.verdict());
        if (round == 0 || round == rounds - 1)
            phases(round == 0 ? "first" : "last");
    }
    const run::Timing timing = run::Timing::of(samples);
    fmt::print("    median {:.1f} ms ({:.1f} to {:.1f}) of {} on {}\n", timing.median, timing.min, timing.max, rounds,
               shown.device.name);
    std::fflush(stdout);
}

void Bench::fault()
{
    m_client.run(multiply(400, "if (n > 0) product = nullptr;"));
    if (test::awaitSignal(m_client, &Client::finished).status() != run::Status::Wrong)
        throw Error("The null pointer went unnoticed.");
}

void Bench::stop()
{
    // It ends by itself after a few seconds, should the benchmark be killed.
    m_client.run(multiply(400, "for (long long start = clock64(); clock64() - start < 5000000000;) {}"));
    test::pause(300);
    m_client.stop();
}

} // namespace

int main(int argc, char **argv)
{
    const QCoreApplication application(argc, argv);
    try {
        Bench bench(argc > 1 ? argv[1] : "gpu");
        bench.measure("400 elements, compiled during the typing pause", 15, 400, true);
        bench.setPause(0);
        bench.measure("400 elements, with the compile, back to back", 31, 400, false);
        bench.setPause(200);
        bench.measure("400 elements, with the compile, after 200 ms idle", 15, 400, false);
        bench.measure("33,553,921 elements, with the compile", 7, 33'553'921, false);
        bench.measure("400 elements, just after a fault", 3, 400, false, [&] { bench.fault(); });
        bench.measure("400 elements, just after Stop", 3, 400, false, [&] { bench.stop(); });
        bench.useHostFunction(true);
        bench.measure("400 elements and a host function, compiled during the typing pause", 9, 400, true);
        bench.measure("400 elements and a host function, with the compile, after 200 ms idle", 9, 400, false);
    } catch (const std::exception &error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
