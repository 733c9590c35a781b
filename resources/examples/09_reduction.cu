// Add up an array
// In each round half of the threads add the other half's values, so 256
// values take 8 rounds. Blocks cannot wait for each other: a second
// launch adds up their partial sums.

//@ const n = 60000
//@ const blocks = ceil_div(n, BLOCK)
//@ buffer float values[n] = rand(1)
//@ buffer float partial[blocks]
//@ buffer float total[1]
//@ launch reduce<<<blocks, BLOCK>>>(partial, values, n)
//@ launch reduce<<<1, BLOCK>>>(total, partial, blocks)
//@ expect total[i] = sum(k, n, values[k])

#define BLOCK 256

__global__ void reduce(float *sums, const float *values, int n)
{
    __shared__ float tree[BLOCK];
    float mine = 0;
    for (int at = blockIdx.x * BLOCK + threadIdx.x; at < n; at += gridDim.x * BLOCK)
        mine += values[at];
    tree[threadIdx.x] = mine;
    __syncthreads();

    for (int active = BLOCK / 2; active > 0; active /= 2) {
        if (threadIdx.x < active)
            tree[threadIdx.x] += tree[threadIdx.x + active];
        __syncthreads(); // Outside the `if`: every thread must reach a barrier.
    }
    if (threadIdx.x == 0)
        sums[blockIdx.x] = tree[0];
}
