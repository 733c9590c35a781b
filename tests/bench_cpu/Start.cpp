// Times a 400-element multiply from its PTX to its result: parsing, lowering, setting up and running.

#include "core/cpu/CpuDevice.h"
#include "tests/support/Ptx.h"

#include <fmt/core.h>

#include <algorithm>

namespace {

using namespace wg;

template <class T>
std::vector<std::byte> bytesOf(T value)
{
    const auto bytes = std::as_bytes(std::span(&value, 1));
    return {bytes.begin(), bytes.end()};
}

double millisecondsFromPtx(const std::string &ptx)
{
    constexpr int count = 400;
    const auto start = std::chrono::steady_clock::now();
    cpu::CpuDevice device(1 << 20);
    const auto buffer = [&] { return bytesOf(device.allocate(count * sizeof(float), "buffer", sizeof(float))); };
    const device::Launch launch{"multiply", {4}, {128}, 0, {buffer(), buffer(), buffer(), bytesOf(count)}};
    if (device.launch(*device.load(ptx), launch, {}).fault)
        throw std::runtime_error("The launch failed.");
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

} // namespace

int main()
{
    const std::string ptx = test::optimizedPtx(R"(
        extern "C" __global__ void multiply(float *product, const float *a, const float *b, int n)
        {
            int at = blockIdx.x * blockDim.x + threadIdx.x;
            if (at < n)
                product[at] = a[at] * b[at];
        })");
    std::vector<double> times(101);
    std::generate(times.begin(), times.end(), [&] { return millisecondsFromPtx(ptx); });
    const double first = times.front();
    std::sort(times.begin(), times.end());
    fmt::print("first in its process: {:.2f} ms; median: {:.2f} ms\n", first, times[times.size() / 2]);
}
