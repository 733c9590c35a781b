#include "core/compile/Compile.h"
#include "core/gpu/Cards.h"
#include "core/gpu/GpuDevice.h"
#include "core/gpu/Monitor.h"
#include "core/gpu/Occupancy.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

using namespace wg;

namespace {

const device::Properties &knownCard(int capability)
{
    return *std::ranges::find(gpu::knownCards(), capability, &device::Properties::capability);
}

class RealGpu : public testing::Test
{
protected:
    void SetUp() override
    {
        try {
            m_gpu = std::make_unique<gpu::GpuDevice>(0);
        } catch (const Error &error) {
            GTEST_SKIP() << error.what();
        }
    }

    std::unique_ptr<gpu::GpuDevice> m_gpu;
};

} // namespace

TEST(Occupancy, NamesWhatLimitsIt)
{
    using Limit = gpu::Occupancy::Limit;
    const auto expect = [](const gpu::Occupancy &occupancy, uint32_t blocks, Limit limit) {
        EXPECT_EQ(occupancy.blocks, blocks);
        EXPECT_EQ(occupancy.limit, limit);
    };
    expect(gpu::occupancy(knownCard(80), 256, 32, 0), 8, Limit::Warps);
    expect(gpu::occupancy(knownCard(80), 32, 16, 0), 32, Limit::Blocks);
    expect(gpu::occupancy(knownCard(80), 256, 33, 0), 6, Limit::Registers);
    expect(gpu::occupancy(knownCard(80), 1024, 65, 0), 0, Limit::Registers);
    expect(gpu::occupancy(knownCard(86), 128, 16, 48 * 1024), 2, Limit::SharedMemory);
    expect(gpu::occupancy(knownCard(61), 128, 16, 49 * 1024), 0, Limit::SharedMemory);
    EXPECT_DOUBLE_EQ(gpu::occupancy(knownCard(86), 1024, 16, 0).fraction, 2.0 / 3);
}

TEST_F(RealGpu, OccupancyAgreesWithTheDriver)
{
    const device::Properties &card = m_gpu->properties();
    const compile::Result code =
        compile::compile({.source = R"(
        template <int Live, int Shared> __global__ void k(float *p, int n) {
            __shared__ float tile[Shared];
            float live[Live];
            #pragma unroll
            for (int i = 0; i < Live; ++i) live[i] = p[i * n];
            for (int round = 0; round < n; ++round) {
                tile[(threadIdx.x + round) % Shared] = live[0];
                __syncthreads();
                #pragma unroll
                for (int i = 0; i < Live; ++i) live[i] = live[i] * live[(i + 1) % Live] + tile[round % Shared];
            }
            #pragma unroll
            for (int i = 0; i < Live; ++i) p[i * n] = live[i];
        })",
                          .architecture = card.capability,
                          .output = compile::Output::Cubin,
                          .kernels = {{"k<1, 1>"}, {"k<30, 1000>"}, {"k<55, 7>"}, {"k<90, 9000>"}, {"k<200, 33>"}}});
    ASSERT_EQ(code.kernels.size(), 5U);
    const auto module = m_gpu->load(code.cubin);
    const auto known = std::ranges::find(gpu::knownCards(), card.capability, &device::Properties::capability);

    for (const compile::Kernel &kernel : code.kernels) {
        EXPECT_EQ(kernel.resources.registers, module->resources(kernel.symbol).registers);
        for (uint32_t threads = 1; threads <= 1024; threads += 31) {
            for (const uint32_t dynamic : {0, 100, 5000, 12000}) {
                const auto ours = [&](const device::Properties &properties) {
                    return gpu::occupancy(properties, threads, kernel.resources.registers,
                                          kernel.resources.staticSharedBytes + dynamic)
                        .blocks;
                };
                ASSERT_EQ(ours(card), m_gpu->activeBlocks(*module, kernel.symbol, threads, dynamic))
                    << kernel.name << ' ' << threads << ' ' << dynamic;
                ASSERT_TRUE(known == gpu::knownCards().end() || ours(*known) == ours(card));
            }
        }
    }
}

TEST_F(RealGpu, LargeCopiesComeBackWhole)
{
    std::vector<uint32_t> sent(9'000'001);
    std::iota(sent.begin(), sent.end(), 1);
    std::vector<uint32_t> received(sent.size());
    const device::Address address = m_gpu->allocate(sent.size() * 4, "numbers", 4);
    m_gpu->upload(address, std::as_bytes(std::span(sent)));
    m_gpu->download(std::as_writable_bytes(std::span(received)), address);
    EXPECT_TRUE(sent == received);
}

TEST_F(RealGpu, HasLiveFigures)
{
    const gpu::LiveFigures figures = gpu::liveFigures(m_gpu->properties().pciBusId);
    EXPECT_EQ(figures.problem, "");
    EXPECT_GT(figures.usedBytes.value_or(0), 0U);
    EXPECT_GT(figures.clockMegahertz.value_or(0), 0U);
    EXPECT_GT(figures.celsius.value_or(0), 0U);
}
