// Ask a cell why
// rise[i] should be the next element minus this one, in a ring.

//@ const n = 256
//@ const seed = 1
//@ buffer float x[n] = randn(seed)
//@ buffer float rise[n]
//@ launch slope<<<ceil_div(n, 64), 64>>>(rise, x, n)
//@ expect rise[i] = x[i == n - 1 ? 0 : i + 1] - x[i]

__global__ void slope(float *rise, const float *x, int n)
{
    int first = blockIdx.x * blockDim.x;
    int at = first + threadIdx.x;
    int next = first + (threadIdx.x + 1) % blockDim.x;
    if (at < n)
        rise[at] = x[next] - x[at];
}

// The lesson is judged on these sizes and seeds too.
//@ case n = 2, seed = 2
//@ case n = 65, seed = 3
//@ case n = 1000, seed = 4
