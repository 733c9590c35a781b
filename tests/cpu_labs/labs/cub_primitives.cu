// CUB's block and warp primitives, each with its own temporary storage.
//@ buffer int out[7][512] = zeros
//@ buffer int data[512] = randint(0, 4096, 3)
//@ launch primitives<<<1, 128>>>(out, data)
//@ expect out = file("cub_primitives.npy")
//@ tolerance out rtol=0 atol=0

#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

struct Greater {
    __device__ bool operator()(int a, int b) const { return a > b; }
};

struct OtherThousand {
    __device__ bool operator()(int a, int b) const { return a / 1000 != b / 1000; }
};

template <class Primitive, int count = 1>
__device__ typename Primitive::TempStorage &storage(int index = 0)
{
    __shared__ typename Primitive::TempStorage all[count];
    return all[index];
}

__device__ void put(int *row, const int (&items)[4])
{
    using Store = cub::BlockStore<int, 128, 4, cub::BLOCK_STORE_WARP_TRANSPOSE>;
    int copy[4] = {items[0], items[1], items[2], items[3]};
    __syncthreads();
    Store(storage<Store>()).Store(row, copy);
}

__global__ void primitives(int *out, const int *data)
{
    const int t = threadIdx.x;
    int keys[4], other[4];
    using Load = cub::BlockLoad<int, 128, 4, cub::BLOCK_LOAD_TRANSPOSE>;
    Load(storage<Load>()).Load(data, keys, 500, 7);

    using Scan = cub::BlockScan<int, 128, cub::BLOCK_SCAN_RAKING_MEMOIZE>;
    Scan(storage<Scan>()).ExclusiveSum(keys, other);
    put(out, other);

    using Heads = cub::BlockDiscontinuity<int, 128>;
    Heads(storage<Heads>()).FlagHeads(other, keys, OtherThousand());
    put(out + 512, other);

    using Reduce = cub::BlockReduce<long long, 128, cub::BLOCK_REDUCE_RAKING>;
    const long long sum = Reduce(storage<Reduce>()).Sum((long long)keys[0] << 24, 100);
    if (t == 0)
        out[1024] = sum >> 24;

    using WarpReduce = cub::WarpReduce<float>;
    const float segment = WarpReduce(storage<WarpReduce, 4>(t / 32)).HeadSegmentedSum(keys[1], t % 8 == 0);
    if (t % 8 == 0)
        out[1025 + t] = segment;
    using WarpScan = cub::WarpScan<int, 16>;
    WarpScan(storage<WarpScan, 8>(t / 16)).InclusiveSum(keys[2], out[1536 + t]);

    __shared__ unsigned counts[64];
    unsigned char bins[4];
    for (int at = 0; at < 4; ++at)
        bins[at] = keys[at] % 64;
    using Histogram = cub::BlockHistogram<unsigned char, 128, 4, 64>;
    Histogram(storage<Histogram>()).Histogram(bins, counts);
    __syncthreads();
    out[1664 + t] = counts[t % 64];

    using WarpSort = cub::WarpMergeSort<int, 4, 8>;
    WarpSort(storage<WarpSort, 16>(t / 8)).Sort(keys, Greater());
    put(out + 2048, keys);

    float reals[4];
    for (int at = 0; at < 4; ++at) {
        reals[at] = keys[at] - 2000.5f;
        other[at] = 4 * t + at;
    }
    using Radix = cub::BlockRadixSort<float, 128, 4, int>;
    Radix(storage<Radix>()).Sort(reals, other);
    put(out + 2560, other);

    using Merge = cub::BlockMergeSort<int, 128, 4>;
    Merge(storage<Merge>()).Sort(keys, Greater());
    put(out + 3072, keys);
}
