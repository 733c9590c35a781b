// Each block waits for the one before it, threads take turns within a warp, and the last block sums up.
//@ buffer int out[1088] = zeros
//@ buffer int flags[17] = zeros
//@ launch chain<<<16, 64>>>(out, flags)
//@ launch last<<<16, 64>>>(out, flags + 16)
//@ expect out = file("waiting_blocks.npy")
//@ tolerance out rtol=0 atol=0

__global__ void chain(int *out, int *flags)
{
    __shared__ int before, turn, running;
    const int t = threadIdx.x;
    if (t == 0) {
        before = turn = running = 0;
        if (blockIdx.x > 0) {
            while ((before = atomicAdd(&flags[blockIdx.x - 1], 0)) == 0)
                __nanosleep(20);
            __threadfence();
        }
    }
    __syncthreads();
    const long long start = clock64();
    while (atomicAdd(&turn, 0) != 63 - t) {
    }
    __threadfence_block();
    const int mine = running += t % 5 + blockIdx.x;
    __threadfence_block();
    atomicAdd(&turn, 1);
    while (clock64() - start < 1000) {
    }
    out[blockIdx.x * 64 + t] = before + mine;
    __syncthreads();
    if (t == 0) {
        __threadfence();
        atomicExch(&flags[blockIdx.x], before + running);
    }
}

__global__ void last(int *out, int *done)
{
    __shared__ bool isLast;
    out[blockIdx.x * 64 + threadIdx.x] %= 1000;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        isLast = atomicAdd(done, 1) == gridDim.x - 1;
    __syncthreads();
    if (isLast) {
        __threadfence();
        for (int block = 0; block < gridDim.x; ++block)
            out[1024 + threadIdx.x] += out[block * 64 + threadIdx.x];
    }
}
