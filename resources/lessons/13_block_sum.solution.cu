// Add up in a tree: a solution

//@ const n = 1000
//@ const seed = 1
//@ const blocks = ceil_div(n, 128)
//@ buffer int x[n] = randint(-50, 100, seed)
//@ buffer int sums[blocks]
//@ launch reduce<<<blocks, 128>>>(sums, x, n)
//@ expect sums[b] = sum(k, min(128, n - b * 128), x[b * 128 + k])
//@ budget global_reads_per_thread <= 1
//@ budget global_atomics_per_thread <= 0

__global__ void reduce(int *sums, const int *x, int n)
{
    __shared__ int tree[128];
    int t = threadIdx.x;
    int at = blockIdx.x * blockDim.x + t;
    tree[t] = at < n ? x[at] : 0;
    __syncthreads();

    for (int active = 64; active > 0; active /= 2) {
        if (t < active)
            tree[t] += tree[t + active];
        __syncthreads();
    }

    if (t == 0)
        sums[blockIdx.x] = tree[0];
}

// The lesson is judged on these sizes and seeds too.
//@ case n = 3, seed = 2
//@ case n = 128, seed = 3
//@ case n = 5003, seed = 4
