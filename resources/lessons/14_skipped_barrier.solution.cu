// A barrier for some: a solution

//@ const blocks = 3
//@ const seed = 1
//@ buffer float x[blocks][128] = rand(seed)
//@ buffer float scaled[blocks][128]
//@ launch normalise<<<blocks, 128>>>(scaled, x)
//@ expect scaled[b][t] = x[b][t] / sum(k, 128, x[b][k])

__global__ void normalise(float *scaled, const float *x)
{
    __shared__ float tree[128];
    int t = threadIdx.x;
    int at = blockIdx.x * blockDim.x + t;
    tree[t] = x[at];
    __syncthreads();
    for (int active = 64; active > 0; active /= 2) {
        if (t < active)
            tree[t] += tree[t + active];
        __syncthreads();
    }
    scaled[at] = x[at] / tree[0];
}

// The lesson is judged on these sizes and seeds too.
//@ case blocks = 1, seed = 2
//@ case blocks = 10, seed = 3
//@ case blocks = 40, seed = 4
