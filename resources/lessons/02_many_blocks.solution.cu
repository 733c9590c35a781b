// More than one block: a solution

//@ const blocks = 4
//@ const threads = 64
//@ const seed = 1
//@ const n = blocks * threads
//@ buffer float a[n] = randn(seed)
//@ buffer float b[n] = randn(seed + 100)
//@ buffer float total[n]
//@ launch add<<<blocks, threads>>>(total, a, b)
//@ expect total[i] = a[i] + b[i]

__global__ void add(float *total, const float *a, const float *b)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    total[at] = a[at] + b[at];
}

// Each thread may write one element, so a loop will not do.
//@ budget global_writes_per_thread <= 1

// The lesson is judged on these sizes and seeds too.
//@ case blocks = 7, threads = 32, seed = 2
//@ case blocks = 1, threads = 100, seed = 3
//@ case blocks = 50, threads = 256, seed = 4
