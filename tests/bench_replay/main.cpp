// Times replays as the window meets them: from the question to its answer, through a worker that has to start first.
// An argument chooses the labs whose names contain it.

#include "core/worker/Replayer.h"

#include <QCoreApplication>
#include <QElapsedTimer>

#include <fmt/core.h>

namespace {

using namespace wg::replay;

const char *const elementwise = R"(//@ const n = 1 << 20
//@ buffer float a[n] = randn(1)
//@ buffer float out[n] = randn(2)
//@ launch k<<<n / 256, 256>>>(out, a)
__global__ void k(float *out, const float *a)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] += 2 * a[i];
}
)";

const char *const histogram = R"(//@ const n = 1 << 20
//@ buffer int a[n] = randint(0, 256, 1)
//@ buffer int out[256] = zeros
//@ launch k<<<n / 256, 256>>>(out, a)
__global__ void k(int *out, const int *a)
{
    atomicAdd(out + a[blockIdx.x * blockDim.x + threadIdx.x], 1);
}
)";

const char *const stencil = R"(//@ const n = 1024
//@ buffer float out[n][n] = rand(1)
//@ buffer float next[n][n] = zeros
//@ repeat 20
//@ launch k<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(next, out, n)
//@ swap out, next
//@ end
__global__ void k(float *to, const float *from, int n)
{
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y, i = y * n + x;
    to[i] = x > 0 && y > 0 && x < n - 1 && y < n - 1 ? (from[i - 1] + from[i + 1] + from[i - n] + from[i + n]) / 4 : 0;
}
)";

const char *const product = R"(//@ const n = 1024
//@ buffer float a[n][n] = rand(1)
//@ buffer float b[n][n] = rand(2)
//@ buffer float out[n][n]
//@ launch k<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(out, a, b, n)
__global__ void k(float *out, const float *a, const float *b, int n)
{
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; ++k)
        sum += a[y * n + k] * b[k * n + x];
    out[y * n + x] = sum;
}
)";

const char *const productInPlace = R"(//@ const n = 1024
//@ buffer float a[n][n] = rand(1)
//@ buffer float b[n][n] = rand(2)
//@ buffer float out[n][n] = zeros
//@ launch k<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(out, a, b, n)
__global__ void k(float *out, const float *a, const float *b, int n)
{
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    for (int k = 0; k < n; ++k)
        out[y * n + x] += a[y * n + k] * b[k * n + x];
}
)";

const char *const twoProducts = R"(//@ const n = 1024
//@ buffer float a[n][n] = rand(1)
//@ buffer float between[n][n]
//@ buffer float out[n][n] = zeros
//@ launch k<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(between, a, a, n)
//@ launch k<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(out, between, a, n)
__global__ void k(float *out, const float *a, const float *b, int n)
{
    __shared__ float left[16][16], right[16][16];
    int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 16 + tx, y = blockIdx.y * 16 + ty;
    float sum = 0;
    for (int base = 0; base < n; base += 16) {
        left[ty][tx] = a[y * n + base + tx];
        right[ty][tx] = b[(base + ty) * n + x];
        __syncthreads();
        for (int k = 0; k < 16; ++k)
            sum += left[ty][k] * right[k][tx];
        __syncthreads();
    }
    out[y * n + x] = sum;
}
)";

const char *const longSweep = R"(//@ buffer float a[1 << 18] = rand(1)
//@ buffer float out[256]
//@ launch k<<<1, 256>>>(out, a)
__global__ void k(float *out, float *a)
{
    __shared__ float tile[256];
    for (int t = 0; t < 200000; ++t) {
        tile[threadIdx.x] = a[t % 1024 * 256 + threadIdx.x];
        __syncthreads();
        a[t % 1024 * 256 + threadIdx.x] = tile[255 - threadIdx.x] + 1;
        __syncthreads();
    }
    out[threadIdx.x] = a[threadIdx.x];
}
)";

const char *const longThread = R"(//@ buffer float a[1024] = rand(1)
//@ buffer float out[256]
//@ launch k<<<1, 256>>>(out, a)
__global__ void k(float *out, const float *a)
{
    float sum = 0;
    for (int t = 0; t < 500000; ++t)
        sum += a[(t + threadIdx.x) % 1024];
    out[threadIdx.x] = sum;
}
)";

template <class Result>
Result timed(wg::worker::Replayer &replayer, const Query &query, double &slowest)
{
    QElapsedTimer clock;
    clock.start();
    std::optional<Answer> result;
    replayer.ask(&clock, query, [&](const Answer &answer) { result = answer; });
    while (!result)
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    slowest = std::max(slowest, double(clock.nsecsElapsed()) / 1e6);
    return std::get<Result>(*result);
}

/// `early` is a breakpoint that the thread meets only near its start.
void measure(const char *name, const char *source, int64_t element, const std::vector<Breakpoint> &early = {})
{
    if (!QString(name).contains(QCoreApplication::arguments().value(1)))
        return;
    wg::worker::Replayer replayer;
    replayer.setRun({.source = source});
    std::array<double, 7> times{};
    const auto history = timed<History>(replayer, HistoryQuery{{"out", element}}, times[0]);
    const Moment last = momentOf(history, history.writes.back());
    timed<Sources>(replayer, SourcesQuery{last}, times[1]);
    Stop stop = timed<Stop>(replayer, OpenQuery{last}, times[2]);
    timed<Stop>(replayer, MoveQuery{stop.thread, stop.step, Motion::Continue, true, early}, times[5]);
    for (uint64_t jump = 0; jump < 30; ++jump) {
        stop = timed<Stop>(replayer, MoveQuery{stop.thread, stop.stepCount * (30 - jump * 13 % 30) / 30}, times[4]);
        for (int step = 0; step < 200; ++step)
            stop = timed<Stop>(replayer, MoveQuery{stop.thread, stop.step, Motion::Over, true}, times[3]);
    }
    timed<Profile>(replayer, ProfileQuery{}, times[6]);
    fmt::print("{:<22}{:>9}", name, stop.stepCount);
    for (const double time : times)
        fmt::print("{:>10.1f}", time);
    fmt::print("\n");
}

} // namespace

int main(int argc, char **argv)
{
    const QCoreApplication application(argc, argv);
    fmt::print("Milliseconds; the slowest of 6,000 steps back, and of 30 jumps.\n");
    fmt::print("{:<22}{:>9}{:>10}{:>10}{:>10}{:>10}{:>10}{:>10}{:>10}\n", "", "steps", "history", "reads", "open",
               "back", "jump", "reverse", "profile");
    measure("saxpy, 1 M", elementwise, 1'000'000);
    measure("histogram, 1 M", histogram, 17);
    measure("20 stencils, 1 M", stencil, 1'000'000);
    measure("matmul, 1 M", product, 1'000'000);
    measure("matmul in place, 1 M", productInPlace, 1'000'000);
    measure("2 tiled matmuls, 1 M", twoProducts, 1'000'000);
    measure("one long block", longThread, 17, {{{.line = 8}, "t == 5"}});
    measure("the same, storing", longSweep, 17, {{{.line = 8}, "t == 5"}});
}
