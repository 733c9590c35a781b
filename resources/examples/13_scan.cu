// Running totals (a scan)
// In each round a thread adds the value 1, 2, 4, ... places to its left.
// Each block scans its own part; then the blocks' totals are scanned, and
// added back. Plot `walk`.

//@ const n = 3000
//@ const blocks = ceil_div(n, BLOCK)
//@ buffer int steps[n] = randint(-5, 6, 1)
//@ buffer int walk[n]
//@ buffer int totals[blocks]
//@ launch scan<<<blocks, BLOCK>>>(walk, totals, steps, n)
//@ launch scan<<<1, BLOCK>>>(totals, nullptr, totals, blocks)
//@ launch addEarlierBlocks<<<blocks, BLOCK>>>(walk, totals, n)
//@ expect walk[i] = sum(k, i + 1, steps[k])

#define BLOCK 256

__global__ void scan(int *out, int *totals, const int *in, int n)
{
    __shared__ int running[BLOCK];
    int at = blockIdx.x * BLOCK + threadIdx.x;
    running[threadIdx.x] = at < n ? in[at] : 0;
    for (int distance = 1; distance < BLOCK; distance *= 2) {
        __syncthreads(); // All have written before any reads,
        int left = threadIdx.x >= distance ? running[threadIdx.x - distance] : 0;
        __syncthreads(); // and all have read before any writes.
        running[threadIdx.x] += left;
    }
    if (at < n)
        out[at] = running[threadIdx.x];
    if (totals && threadIdx.x == BLOCK - 1)
        totals[blockIdx.x] = running[threadIdx.x];
}

__global__ void addEarlierBlocks(int *out, const int *totals, int n)
{
    int at = blockIdx.x * BLOCK + threadIdx.x;
    if (blockIdx.x > 0 && at < n)
        out[at] += totals[blockIdx.x - 1];
}
