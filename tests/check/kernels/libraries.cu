#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cuda/atomic>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

KERNEL(storageUsedAgain, 1, 96)
{
    using Reduce = cub::BlockReduce<int, 96>;
    __shared__ Reduce::TempStorage storage;
    int first = Reduce(storage).Sum(in[threadIdx.x]);
    if (!BUG)
        __syncthreads();
    int second = Reduce(storage).Sum(in[threadIdx.x + 96]); // finds race
    if (threadIdx.x == 0)
        *out = first + second;
}

KERNEL(onlySomeItemsAreValid, 1, 80)
{
    int value;
    if (threadIdx.x < 45)
        value = in[threadIdx.x];
    int sum = cub::BlockReduce<int, 80>().Sum(value, 45);
    if (threadIdx.x == 0)
        *out = sum;
}

KERNEL(radixSort, 1, 64)
{
    using Sort = cub::BlockRadixSort<int, 64, 2>;
    __shared__ Sort::TempStorage storage;
    int keys[2] = {in[threadIdx.x] * 37 % 101, in[threadIdx.x] * 11 % 13};
    Sort(storage).Sort(keys, 0, 8);
    out[threadIdx.x] = keys[0] + keys[1];
}

KERNEL(gridSync, 5, 48)
{
    cg::grid_group grid = cg::this_grid();
    int at = grid.thread_rank();
    out[at] = at;
    if (BUG)
        cg::this_thread_block().sync();
    else
        grid.sync();
    zero[at] = out[239 - at]; // finds race: Blocks run in any order
    if (!BUG) {
        grid.sync();
        out[at] = zero[239 - at];
    }
}

KERNEL(tileSync, 1, 64)
{
    __shared__ int s[64];
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    s[threadIdx.x] = cg::reduce(tile, in[threadIdx.x], cg::plus<int>());
    tile.sync();
    out[threadIdx.x] = s[threadIdx.x ^ (BUG ? 8 : 4)]; // finds race: does not include both threads
}

KERNEL(runTimeTileIsTooNarrow, 1, 96)
{
    __shared__ int s[96];
    cg::thread_group tile = cg::tiled_partition(cg::this_thread_block(), 4);
    s[threadIdx.x] = 1;
    if (threadIdx.x / 4 % 2) {
        tile.sync();
        out[threadIdx.x] = s[threadIdx.x ^ (BUG ? 4 : 3)]; // finds race: does not include both threads
    }
}

KERNEL(gridSyncIsNoLock, 2, 64)
{
    __shared__ int s[64];
    cg::this_grid().sync();
    s[threadIdx.x] = 1;
    if (!BUG)
        __syncthreads();
    out[blockIdx.x * 64 + threadIdx.x] = s[63 - threadIdx.x]; // finds race: Put `__syncthreads()` between
}

KERNEL(tilesOfTwoWarps, 1, 128)
{
    __shared__ int s[128];
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    s[threadIdx.x] = cg::reduce(tile, in[threadIdx.x], cg::plus<int>());
    tile.sync();
    out[threadIdx.x] = s[threadIdx.x ^ 32];
}

KERNEL(coalescedThreads, 1, 50)
{
    if (threadIdx.x % 3 == 0) {
        cg::coalesced_group group = cg::coalesced_threads();
        out[threadIdx.x] = cg::reduce(group, in[threadIdx.x], cg::plus<int>()) + group.shfl_down(1, 1);
    }
}

KERNEL(blockSyncInTwoBranches, 1, 64)
{
    cg::thread_block block = cg::this_thread_block();
    if (BUG && threadIdx.x < 32) {
        block.sync(); // finds barrier-divergence
        out[threadIdx.x] = 1;
    } else {
        block.sync();
    }
}

KERNEL(releaseAndAcquire, 2, 1)
{
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(*zero);
    if (blockIdx.x == 1) {
        *out = 42;
        flag.store(1, BUG ? cuda::memory_order_relaxed : cuda::memory_order_release);
    } else {
        while (flag.load(cuda::memory_order_acquire) == 0) {
        }
        out[1] = *out; // finds race: `__threadfence()`
    }
}

KERNEL(halfOfAPair, 1, 32)
{
    __half2 pair;
    pair.x = __float2half(threadIdx.x);
    out[threadIdx.x] = BUG ? __high2float(pair) : __low2float(pair); // finds uninitialized-read: `pair`
}

KERNEL(halves, 2, 64)
{
    __shared__ __half s[64];
    s[threadIdx.x] = __float2half(threadIdx.x);
    __syncthreads();
    __half2 pair = reinterpret_cast<__half2 *>(s)[threadIdx.x / 2];
    atomicAdd(reinterpret_cast<__half *>(zero) + threadIdx.x % 3, __low2half(pair));
    reinterpret_cast<__half *>(out)[2 * threadIdx.x + blockIdx.x] = __high2half(pair);
}
