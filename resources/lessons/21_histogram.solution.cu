// Count close to home: a solution

//@ const n = 5000
//@ const blocks = 4
//@ const seed = 1
//@ buffer int samples[n] = randint(0, 64, seed)
//@ buffer unsigned counts[64] = zeros
//@ launch histogram<<<blocks, 128>>>(counts, samples, n)
//@ expect counts[bin] = sum(k, n, samples[k] == bin)
//@ budget global_atomics_per_thread <= 1
//@ budget global_reads_per_thread <= ceil_div(n, blocks * 128)

__global__ void histogram(unsigned *counts, const int *samples, int n)
{
    int t = threadIdx.x;
    __shared__ unsigned bins[64];
    if (t < 64)
        bins[t] = 0;
    __syncthreads();

    int threads = gridDim.x * blockDim.x;
    for (int at = blockIdx.x * blockDim.x + t; at < n; at += threads)
        atomicAdd(&bins[samples[at]], 1);
    __syncthreads();

    if (t < 64)
        atomicAdd(&counts[t], bins[t]);
}

// The lesson is judged on these sizes and seeds too.
//@ case n = 30, blocks = 2, seed = 2
//@ case n = 1000, blocks = 1, seed = 3
//@ case n = 9001, blocks = 7, seed = 4
