// Shuffle within a warp: a solution

//@ const height = 10
//@ const width = 100
//@ const seed = 1
//@ buffer int x[height][width] = randint(-50, 100, seed)
//@ buffer int sums[height]
//@ launch addRows<<<height, 32>>>(sums, x, width)
//@ expect sums[r] = sum(c, width, x[r][c])
//@ budget global_reads_per_thread <= ceil_div(width, 32)
//@ budget global_atomics_per_thread <= 0

__global__ void addRows(int *sums, const int *x, int width)
{
    int lane = threadIdx.x;
    int total = 0;
    for (int c = lane; c < width; c += 32)
        total += x[blockIdx.x * width + c];

    for (int d = 16; d > 0; d /= 2)
        total += __shfl_down_sync(0xffffffff, total, d);

    if (lane == 0)
        sums[blockIdx.x] = total;
}

// The lesson is judged on these sizes and seeds too.
//@ case height = 3, width = 5, seed = 2
//@ case height = 40, width = 32, seed = 3
//@ case height = 2, width = 1001, seed = 4
