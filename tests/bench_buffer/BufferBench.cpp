#include "core/buffer/DataFile.h"
#include "core/buffer/Pattern.h"
#include "core/lab/Plan.h"

#include <QTemporaryDir>
#include <benchmark/benchmark.h>

#include <cstring>

namespace wg::buffer {
namespace {

constexpr uint64_t large = 33'553'921;

struct Filled {
    Layout layout;
    std::vector<std::byte> bytes;

    Filled(const char *type, Shape shape, uint64_t seed = 1)
        : layout{*builtinType(type), std::move(shape)}, bytes(layout.bytes())
    {
        fill(layout, bytes.data(), {Fill::Kind::Randn, seed});
    }
    View view() const { return {layout, bytes.data()}; }
};

void filling(benchmark::State &state, const char *type, Fill::Kind kind)
{
    Filled buffer(type, {large});
    for ([[maybe_unused]] auto round : state)
        fill(buffer.layout, buffer.bytes.data(), {kind, 1, 0, 100});
}

void comparing(benchmark::State &state, const char *type, uint64_t otherSeed)
{
    const Filled device(type, {large});
    const Filled host(type, {large}, otherSeed);
    for ([[maybe_unused]] auto round : state)
        benchmark::DoNotOptimize(
            findPattern("a", device.view(), host.view(), nullptr, compare(device.view(), host.view())));
}

/// About 100 MB in either format.
void reading(benchmark::State &state, const char *name, uint64_t rows)
{
    Filled buffer("float", {rows, 100});
    const QTemporaryDir folder;
    const std::string path = folder.filePath(name).toStdString();
    writeFile(path, buffer.view());
    for ([[maybe_unused]] auto round : state)
        readFile(path, {buffer.layout.type, readShape(path, buffer.layout.type)}, buffer.bytes.data());
}

void copying(benchmark::State &state)
{
    const Filled from("float", {25'000'000});
    Filled to = from;
    for ([[maybe_unused]] auto round : state)
        benchmark::DoNotOptimize(std::memcpy(to.bytes.data(), from.bytes.data(), from.bytes.size()));
}

void resolving(benchmark::State &state)
{
    std::string source = "//@ const n = 400\n//@ buffer float a[n] = randn(1)\n//@ launch k0<<<ceil_div(n, 128), "
                         "128>>>(a, n)\n//@ expect a[i] = 2 * a[i]\n";
    for (int line = 0; line < state.range(0); line += 5)
        source += "__global__ void k" + std::to_string(line) +
                  "(float *a, int n)\n{\n    int at = blockIdx.x * blockDim.x + threadIdx.x;\n    if (at < n) a[at] *= "
                  "2;\n}\n";
    for ([[maybe_unused]] auto round : state)
        benchmark::DoNotOptimize(lab::resolve(lab::parse(source)));
}

#define TIMED(function, name, ...)                                                                                     \
    BENCHMARK_CAPTURE(function, name, __VA_ARGS__)->Unit(benchmark::kMillisecond)->UseRealTime()

TIMED(filling, randn, "float", Fill::Kind::Randn);
TIMED(filling, rand, "float", Fill::Kind::Rand);
TIMED(filling, randint, "int", Fill::Kind::Randint);
TIMED(filling, iota, "float", Fill::Kind::Iota);
TIMED(filling, half, "half", Fill::Kind::Randn);
TIMED(comparing, equal, "float", 1);
TIMED(comparing, allWrong, "float", 2);
TIMED(comparing, ints, "int", 1);
TIMED(comparing, half, "half", 1);
TIMED(reading, npy, "a.npy", 250'000);
TIMED(reading, csv, "a.csv", 92'000);
BENCHMARK(copying)->Unit(benchmark::kMillisecond)->UseRealTime();
BENCHMARK(resolving)->Arg(5)->Arg(10'000)->Unit(benchmark::kMillisecond);

} // namespace
} // namespace wg::buffer
