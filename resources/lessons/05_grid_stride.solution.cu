// More elements than threads: a solution

//@ const n = 500
//@ const blocks = 2
//@ const seed = 1
//@ buffer float x[n] = rand(seed)
//@ buffer float y[n] = rand(seed + 100)
//@ launch saxpy<<<blocks, 64>>>(y, x, 2.5f, n)
//@ expect y[i] = y[i] + 2.5f * x[i]

__global__ void saxpy(float *y, const float *x, float a, int n)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    for (; at < n; at += gridDim.x * blockDim.x)
        y[at] += a * x[at];
}

// Each thread may write its share of the elements, and no more.
//@ budget global_writes_per_thread <= ceil_div(n, blocks * 64)

// The lesson is judged on these sizes and seeds too.
//@ case n = 10, blocks = 3, seed = 2
//@ case n = 1000, blocks = 1, seed = 3
//@ case n = 20011, blocks = 7, seed = 4
