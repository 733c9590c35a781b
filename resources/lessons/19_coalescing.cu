// Neighbours read neighbours
// It is right. Make each warp's accesses lie side by side.

//@ const n = 4096
//@ const blocks = 2
//@ const seed = 1
//@ buffer float a[n] = randn(seed)
//@ buffer float b[n] = randn(seed + 100)
//@ buffer float total[n]
//@ launch add<<<blocks, 128>>>(total, a, b, n)
//@ expect total[i] = a[i] + b[i]
//@ budget sectors_per_request <= 5
//@ budget global_requests <= 3 * ceil_div(n, 32) + 24 * blocks

__global__ void add(float *total, const float *a,
                    const float *b, int n)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int threads = gridDim.x * blockDim.x;
    int share = (n + threads - 1) / threads;
    int end = min(n, (thread + 1) * share);
    for (int at = thread * share; at < end; ++at)
        total[at] = a[at] + b[at];
}

// The lesson is judged on these sizes and seeds too.
//@ case n = 100, blocks = 2, seed = 2
//@ case n = 3001, blocks = 1, seed = 3
//@ case n = 20011, blocks = 5, seed = 4
