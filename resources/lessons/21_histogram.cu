// Count close to home
// It is right. Make it need fewer atomics in global memory.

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
    int threads = gridDim.x * blockDim.x;
    for (int at = blockIdx.x * blockDim.x + t; at < n; at += threads)
        atomicAdd(&counts[samples[at]], 1);
}

// The lesson is judged on these sizes and seeds too.
//@ case n = 30, blocks = 2, seed = 2
//@ case n = 1000, blocks = 1, seed = 3
//@ case n = 9001, blocks = 7, seed = 4
