#include "tests/cpu/Rig.h"

#include <fmt/core.h>

#include <numeric>

namespace wg::test {

TEST_P(CpuRig, MovesEveryElementSizeAlongEveryKindOfAddress)
{
    constexpr uint32_t count = 1000;
    static const std::pair<const char *, uint32_t (*)(uint32_t)> indices[] = {
        {"i", [](uint32_t i) { return i; }},
        {"i / 16", [](uint32_t i) { return i / 16; }},
        {"i * 3 % 1000", [](uint32_t i) { return i * 3 % count; }},
        {"(i ^ 5) / 2", [](uint32_t i) { return (i ^ 5) / 2; }},
        {"999 - i", [](uint32_t i) { return 999 - i; }},
        {"i * i / 7 % 2 * 8", [](uint32_t i) { return i * i / 7 % 2 * 8; }},
        {"i * i / 7 % 3 * 8", [](uint32_t i) { return i * i / 7 % 3 * 8; }},
        {"i * i % 1000", [](uint32_t i) { return i * i % count; }}};
    for (const auto &[type, bytes] : {std::pair{"char", 1U},
                                      {"short", 2U},
                                      {"uchar4", 4U},
                                      {"int", 4U},
                                      {"double", 8U},
                                      {"float2", 8U},
                                      {"int4", 16U},
                                      {"double2", 16U}}) {
        std::vector<uint8_t> in(size_t{count} * bytes);
        for (size_t at = 0; at < in.size(); ++at)
            in[at] = uint8_t(at * 7 + at / 256);
        std::string body;
        std::vector<uint8_t> expected;
        for (const auto &[text, index] : indices) {
            body += fmt::format(
                "own[i % 3] = in[{}]; tile[threadIdx.x] = own[i % 3]; out[i] = tile[threadIdx.x]; out += 1000;", text);
            for (uint32_t i = 0; i < count; ++i)
                expected.insert(expected.end(), &in[index(i) * bytes], &in[index(i) * bytes] + bytes);
        }
        onEachSimdTarget([&, type = type] {
            load(fmt::format("({0} *out, const {0} *in) {{ __shared__ {0} tile[72]; {0} own[3];"
                             "unsigned i = blockIdx.x * 72 + threadIdx.x; if (i >= 1000) return; {1} }}",
                             type, body));
            expectRepeatedly(expected, {14}, {72}, in);
        });
    }
}

TEST_P(CpuRig, StridedAndPermutedAccessesTouchOnlyTheActiveLanesCells)
{
    constexpr uint32_t count = 8192;
    std::vector<int16_t> in(count * 3);
    std::iota(in.begin(), in.end(), -9000);
    std::vector<int> expected(size_t{count} * 3);
    for (uint32_t i = 0; i < count; ++i) {
        if (in[size_t{i} * 3] % 5 != 0)
            expected[size_t{i} * 2] = in[size_t{i ^ 3} * 3];
        expected[2 * count + i % 64 * 128 + i / 64] = int(i);
    }
    for (const char *type : {"int", "double"}) {
        onEachSimdTarget([&] {
            load(fmt::format(
                "(int *out, const short *in, {0} one) {{ __shared__ int s[128]; unsigned t = threadIdx.x, i = "
                "blockIdx.x * 128 + t;"
                "s[127 - t] = in[i * 3] * one; __syncthreads(); if (in[i * 3] % 5) out[i * 2] = s[127 - (t ^ 3)] * one;"
                "out[16384 + i % 64 * 128 + i / 64] = i; }}",
                type));
            type == std::string("int") ? expectRepeatedly(expected, {64}, {128}, in, 1)
                                       : expectRepeatedly(expected, {64}, {128}, in, 1.0);
        });
    }
}

TEST_P(CpuRig, NamesTheFirstThreadThatLeavesItsBufferAndWritesNothingOutside)
{
    load("(int *out) {\n out[blockIdx.x * 128 + threadIdx.x] = 1; }");
    std::vector<int> memory(512);
    const device::Address address = m_device.adopt(std::as_writable_bytes(std::span(memory).first(400)), "out", 4);
    const std::optional<Finding> fault = launch({4}, {128}, address).fault;
    ASSERT_TRUE(fault);
    EXPECT_EQ(fault->kind, FindingKind::OutOfBounds);
    EXPECT_EQ(fault->line, 2);
    EXPECT_EQ(fault->buffer, "out");
    EXPECT_EQ(fault->index, 400);
    EXPECT_EQ(fault->thread, (ThreadId{{3, 0, 0}, {16, 0, 0}}));
    EXPECT_EQ(std::accumulate(memory.begin() + 400, memory.end(), 0), 0);
    EXPECT_EQ(memory[399], 1);
}

TEST_P(CpuRig, TracedCodeStopsAtTheEndOfItsBufferToo)
{
    load("(int *out) { out[blockIdx.x * 256 + threadIdx.x] = 1; }");
    std::vector<int> memory(4096 * 256);
    const size_t count = memory.size() - 300;
    const device::Address address = m_device.adopt(std::as_writable_bytes(std::span(memory).first(count)), "out", 4);
    EXPECT_EQ(launch({4096}, {256}, address).fault.value().index, count);
    EXPECT_EQ(std::accumulate(memory.begin() + count, memory.end(), 0), 0);
}

TEST_P(CpuRig, AFaultEndsALaunchThatWouldNotEndByItself)
{
    load("(int *in) { while (in[threadIdx.x + 1] == 0) in += 32; *in = 1; }");
    std::vector<int> in(64);
    EXPECT_EQ(launch({65535, 65535}, {32}, in).fault.value().kind, FindingKind::OutOfBounds);
}

TEST_P(CpuRig, RefusesPointersThatAreNotTheDevices)
{
    load("(int *out) { out[threadIdx.x] = 1; }");
    int onHost = 0;
    EXPECT_NE(launch({1}, {1}, uint64_t{0}).fault.value().message.find("null pointer"), std::string::npos);
    EXPECT_EQ(launch({1}, {1}, &onHost).fault.value().kind, FindingKind::OutOfBounds);
    EXPECT_EQ(onHost, 0);
    const device::Address address = m_device.allocate(64, "out", 4);
    EXPECT_EQ(launch({1}, {1}, address + 2).fault.value().kind, FindingKind::Misaligned);
    m_device.release(address);
    EXPECT_NE(launch({1}, {1}, address).fault.value().message.find("freed"), std::string::npos);
}

TEST_P(CpuRig, KeepsOneBlocksOverrunOutOfTheNextBlocksSharedMemory)
{
    load("(int *out, int shift) { __shared__ int tile[32]; tile[threadIdx.x] = threadIdx.x; __syncthreads();"
         "out[blockIdx.x * 32 + threadIdx.x] = tile[threadIdx.x + shift]; }");
    std::vector<int> out(2048);
    EXPECT_EQ(launch({64}, {32}, out, 1).fault.value().thread->thread.x, 31U);
    EXPECT_EQ(launch({64}, {32}, out, -1).fault.value().thread->thread.x, 0U);
}

TEST_P(CpuRig, ReachesManagedMemoryAtItsHostAddress)
{
    load("(int *out) { out[threadIdx.x] = 5; }");
    std::vector<int> managed(8);
    m_device.adoptAt(reinterpret_cast<uintptr_t>(managed.data()), std::as_writable_bytes(std::span(managed)), "managed",
                     4);
    run({1}, {8}, managed.data());
    EXPECT_EQ(managed, std::vector<int>(8, 5));
    EXPECT_EQ(launch({1}, {9}, managed.data()).fault.value().buffer, "managed");
}

TEST_P(CpuRig, AThreadSeesItsOwnAtomicAdditions)
{
    load("(unsigned *bins, unsigned *seen, unsigned long long *total) { unsigned i = blockIdx.x * 64 + threadIdx.x;"
         "atomicAdd(total + i % 3, 1ull << 32); atomicAdd(bins + i, i); seen[i] = bins[i]; }");
    std::vector<uint32_t> bins(6400, 1);
    std::vector<uint32_t> seen(bins.size());
    std::vector<uint64_t> total(3);
    run({100}, {64}, bins, seen, total);
    std::vector<uint32_t> expected(bins.size());
    std::iota(expected.begin(), expected.end(), 1);
    EXPECT_EQ(seen, expected);
    EXPECT_EQ(total, (std::vector<uint64_t>{uint64_t{2134} << 32, uint64_t{2133} << 32, uint64_t{2133} << 32}));
}

TEST_P(CpuRig, TheHeapRunsOutAndCanBeUsedAgain)
{
    load("(int *out) { void *held[40]; int count = 0; while (count < 40 && (held[count] = malloc(1 << 20))) ++count;"
         "*out = count; while (count) free(held[--count]); }");
    for (int round = 0; round < 2; ++round) {
        std::vector<int> out(1);
        run({1}, {1}, out);
        EXPECT_EQ(out[0], 7);
    }
}

} // namespace wg::test
