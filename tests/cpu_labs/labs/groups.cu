// Cooperative groups: tiles, partitions, reductions, scans, asynchronous copies and a grid-wide barrier.
//@ buffer int out[12][256] = zeros
//@ buffer int data[256] = randint(0, 100, 1)
//@ buffer int scratch[256] = zeros
//@ launch groups<<<2, 128>>>(out, data, scratch)
//@ expect out = file("groups.npy")
//@ tolerance out rtol=0 atol=0

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__global__ void groups(int *out, const int *data, int *scratch)
{
    __shared__ alignas(16) int staged[128];
    const cg::grid_group grid = cg::this_grid();
    const cg::thread_block block = cg::this_thread_block();
    const auto warp = cg::tiled_partition<32>(block);
    const auto eight = cg::tiled_partition<8>(warp);
    const auto pair = cg::tiled_partition<64>(block);
    const int id = grid.thread_rank();
    int *row = out + id;

    cg::memcpy_async(block, staged, data + blockIdx.x * 128, sizeof staged);
    cg::wait(block);
    const int value = staged[127 - block.thread_rank()];
    row[0] = cg::reduce(warp, value, cg::plus<int>());
    row[256] = cg::reduce(eight, value * 0.5f, cg::greater<float>()) * 2;
    row[512] = cg::reduce(pair, value, cg::bit_xor<int>());
    row[768] = cg::inclusive_scan(warp, value) + cg::exclusive_scan(eight, value);
    row[1024] = cg::inclusive_scan(pair, value);

    const auto labelled = cg::labeled_partition(warp, value % 5);
    row[1280] = labelled.size() * 100 + labelled.thread_rank();
    row[1536] = cg::reduce(labelled, value, cg::less<int>()) + labelled.shfl(value, 0) * 100;
    const auto odd = cg::binary_partition(warp, value & 1);
    row[1792] = cg::exclusive_scan(odd, value) + odd.ballot(value > 50);
    const cg::thread_group four = cg::tiled_partition(block, 4);
    four.sync();
    row[2048] = four.thread_rank() + 4 * eight.meta_group_rank() + 100 * eight.shfl_up(double(value), 3);
    row[2304] = eight.match_any(value % 3) + 256 * eight.any(value > 90) + 512 * pair.all(value > 0);

    for (int round = 0; round < 3; ++round) {
        scratch[id] = value + row[2560];
        grid.sync();
        row[2560] = scratch[(id + 100) % grid.size()];
        grid.sync();
    }
    row[2816] = cg::invoke_one_broadcast(warp, [&] { return int(warp.meta_group_rank()); });
}
