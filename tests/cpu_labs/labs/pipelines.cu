// cuda::barrier, cuda::pipeline and the pipeline primitives, which rest on mbarrier and cp.async.
//@ buffer int out[4][256] = zeros
//@ buffer int data[1024] = randint(0, 1000, 2)
//@ launch barriers<<<2, 128>>>(out, data)
//@ launch stages<<<2, 128>>>(out + 512, data)
//@ expect out = file("pipelines.npy")
//@ tolerance out rtol=0 atol=0

#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;

__global__ void barriers(int *out, const int *data)
{
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ alignas(16) int tile[128];
    const cg::thread_block block = cg::this_thread_block();
    const int t = threadIdx.x;
    if (t == 0)
        init(&barrier, 128);
    block.sync();
    int total = 0;
    for (int round = 0; round < 4; ++round) {
        cuda::memcpy_async(block, tile, data + (blockIdx.x * 4 + round) * 128, sizeof tile, barrier);
        barrier.arrive_and_wait();
        total = total * 2 + tile[(t + 37) % 128];
        auto token = barrier.arrive();
        total += round;
        barrier.wait(cuda::std::move(token));
    }
    out[blockIdx.x * 128 + t] = total;
    tile[t] = total;
    if (t >= 64) {
        barrier.arrive_and_drop();
        return;
    }
    barrier.arrive_and_wait();
    total = tile[t + 64];
    barrier.arrive_and_wait();
    out[256 + blockIdx.x * 128 + t] = total;
}

__global__ void stages(int *out, const int *data)
{
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    __shared__ alignas(16) int tiles[2][128];
    __shared__ int4 quads[128];
    const cg::thread_block block = cg::this_thread_block();
    const int t = threadIdx.x;
    auto pipeline = cuda::make_pipeline(block, &state);
    int total = 0;
    for (int fetched = 0, used = 0; used < 4; ++used) {
        for (; fetched < 4 && fetched < used + 2; ++fetched) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, tiles[fetched % 2], data + (blockIdx.x * 4 + fetched) * 128,
                               cuda::aligned_size_t<16>(512), pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        total = total * 3 + tiles[used % 2][127 - t];
        pipeline.consumer_release();
    }
    out[blockIdx.x * 128 + t] = total;

    __pipeline_memcpy_async(quads + t, data + 4 * (blockIdx.x * 128 + t), 16, t % 4 * 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    const int4 quad = quads[t ^ 33];
    out[256 + blockIdx.x * 128 + t] = quad.x + 2 * quad.y + 3 * quad.z + 5 * quad.w;
}
