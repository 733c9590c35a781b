// A tree of sums in shared memory.
//@ const n = 1 << 23
//@ buffer float in[n] = rand(1)
//@ buffer float sums[n / BLOCK]
//@ launch reduce<<<n / BLOCK, BLOCK>>>(sums, in)

#define BLOCK 256

__global__ void reduce(float *sums, const float *in)
{
    __shared__ float part[BLOCK];
    int t = threadIdx.x;
    part[t] = in[blockIdx.x * blockDim.x + t];
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half)
            part[t] += part[t + half];
        __syncthreads();
    }
    if (t == 0)
        sums[blockIdx.x] = part[0];
}
