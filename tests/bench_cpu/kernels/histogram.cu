// Atomic counters in shared memory, then in global memory.
//@ const n = 1 << 23
//@ buffer unsigned char in[n] = randint(0, 256, 1)
//@ buffer unsigned bins[256] = zeros
//@ launch count<<<ceil_div(n, 256 * 64), 256>>>(bins, in, n)

__global__ void count(unsigned *bins, const unsigned char *in, int n)
{
    __shared__ unsigned own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[in[i]], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
