// A tile with a halo: a solution

//@ const n = 1000
//@ const seed = 1
//@ buffer int in[n + 8] = randint(-50, 100, seed)
//@ buffer int out[n]
//@ launch window<<<ceil_div(n, 128), 128>>>(out, in, n)
//@ expect out[i] = sum(k, 9, in[i + k])
//@ budget global_reads_per_thread <= 2

__global__ void window(int *out, const int *in, int n)
{
    int first = blockIdx.x * 128;
    int at = first + threadIdx.x;
    __shared__ int tile[128 + 8];
    for (int k = threadIdx.x; k < 128 + 8; k += 128)
        if (first + k < n + 8)
            tile[k] = in[first + k];
    __syncthreads();

    if (at >= n)
        return;
    int total = 0;
    for (int k = 0; k < 9; ++k)
        total += tile[threadIdx.x + k];
    out[at] = total;
}

// The lesson is judged on these sizes and seeds too.
//@ case n = 3, seed = 2
//@ case n = 256, seed = 3
//@ case n = 2045, seed = 4
