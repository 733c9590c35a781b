#include "core/base/Phrase.h"
#include "core/gpu/GpuDevice.h"
#include "core/os/Parallel.h"
#include "core/run/engine/Jobs.h"
#include "core/run/engine/Stopwatch.h"

namespace wg::run {
namespace {

using Direction = Bandwidth::Direction;

std::vector<uint64_t> copySizes(uint64_t smallest, uint64_t freeBytes)
{
    std::vector<uint64_t> sizes{smallest};
    while (sizes.size() < 5 && sizes.back() * 16 <= freeBytes / 4)
        sizes.push_back(sizes.back() * 16);
    return sizes;
}

Timing timeCopy(const std::function<double()> &copy)
{
    copy();
    std::vector<double> samples;
    const Stopwatch spent;
    while (samples.size() < 3 || (samples.size() < 15 && spent.milliseconds() < 50))
        samples.push_back(copy());
    return Timing::of(samples);
}

/// The driver's plain copies, as a program's cudaMemcpy would make them.
std::vector<Bandwidth> measureGpu(gpu::GpuDevice &device)
{
    const gpu::Driver &api = gpu::driver();
    const std::vector<uint64_t> sizes = copySizes(4096, std::min(device.freeBytes(), os::availableMemory()));
    os::Memory pageable(sizes.back(), os::Memory::Sharing::Private);
    os::populate(pageable);
    const gpu::Owned pinned = gpu::allocatePinned(sizes.back());
    const device::Address first = device.allocate(2 * sizes.back(), phrase("The test"), 1);

    std::vector<Bandwidth> results;
    const auto measure = [&](Direction direction, bool isPinned, const std::function<int(uint64_t)> &copy) {
        for (const uint64_t bytes : sizes) {
            const auto once = [&] {
                return device.time([&] { api.check(copy(bytes), phrase("The GPU could not copy memory")); });
            };
            results.push_back({direction, isPinned, bytes, timeCopy(once)});
        }
    };
    for (const bool isPinned : {false, true}) {
        void *host = isPinned ? pinned.get() : pageable.data();
        measure(Direction::ToDevice, isPinned, [&](uint64_t bytes) { return api.memcpyHtoD(first, host, bytes); });
        measure(Direction::FromDevice, isPinned, [&](uint64_t bytes) { return api.memcpyDtoH(host, first, bytes); });
    }
    measure(Direction::WithinDevice, false,
            [&](uint64_t bytes) { return api.memcpyDtoD(first + sizes.back(), first, bytes); });
    device.release(first);
    return results;
}

/// The CPU device's memory is the host's, so nothing moves to it or from it.
std::vector<Bandwidth> measureCpu()
{
    const std::vector<uint64_t> sizes = copySizes(1024, os::availableMemory());
    os::Memory memory(2 * sizes.back(), os::Memory::Sharing::Private);
    os::populate(memory);
    std::vector<Bandwidth> results;
    for (const uint64_t bytes : sizes) {
        const auto copy = [&] { os::copyBytes(memory.bytes().first(bytes), memory.data() + sizes.back()); };
        results.push_back({Direction::WithinDevice, false, bytes, timeCopy([&] { return millisecondsOf(copy); })});
    }
    return results;
}

} // namespace

BandwidthReport measureBandwidth(Workbench &bench, const std::string &device)
{
    BandwidthReport report;
    try {
        const DeviceChoice &choice = bench.choose(device);
        report.device = choice.target.device;
        report.results = choice.gpu ? measureGpu(bench.gpu(*choice.gpu)) : measureCpu();
    } catch (const Error &error) {
        report.error = error.what();
    }
    return report;
}

} // namespace wg::run
