// Lost updates
// count[0] should be the number of values above the limit.

//@ const n = 500
//@ const seed = 1
//@ buffer float x[n] = randn(seed)
//@ buffer int count[1] = zeros
//@ launch above<<<ceil_div(n, 128), 128>>>(count, x, 0.5f, n)
//@ expect count[i] = sum(k, n, x[k] > 0.5f)

__global__ void above(int *count, const float *x, float limit, int n)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < n && x[at] > limit)
        count[0] += 1;
}

// The lesson is judged on these sizes and seeds too.
//@ case n = 20, seed = 2
//@ case n = 128, seed = 3
//@ case n = 10007, seed = 4
