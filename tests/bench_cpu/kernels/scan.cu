// An inclusive scan within each block.
//@ const blocks = 16384
//@ buffer int in[blocks * BLOCK] = randint(0, 100, 1)
//@ buffer int out[blocks * BLOCK]
//@ launch scan<<<blocks, BLOCK>>>(out, in)

#define BLOCK 256

__global__ void scan(int *out, const int *in)
{
    __shared__ int running[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    running[t] = in[i];
    for (int gap = 1; gap < BLOCK; gap *= 2) {
        __syncthreads();
        int before = t >= gap ? running[t - gap] : 0;
        __syncthreads();
        running[t] += before;
    }
    out[i] = running[t];
}
