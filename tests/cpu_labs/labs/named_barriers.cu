// Producer and consumer warps meet at named barriers, while one warp reduces over a barrier of its own.
//@ buffer int out[192] = zeros
//@ launch pipeline<<<1, 192>>>(out)
//@ expect out = file("named_barriers.npy")
//@ tolerance out rtol=0 atol=0

__device__ void wait(int name, int count)
{
    asm volatile("bar.sync %0, %1;" ::"r"(name), "r"(count) : "memory");
}
__device__ void arrive(int name, int count)
{
    asm volatile("bar.arrive %0, %1;" ::"r"(name), "r"(count) : "memory");
}

__global__ void pipeline(int *out)
{
    __shared__ int slots[2][64];
    const int t = threadIdx.x;
    int total = 0;
    if (t < 64) {
        for (int round = 0; round < 6; ++round) {
            if (round >= 2)
                wait(3 + round % 2, 128);
            slots[round % 2][t] = t * round + 1;
            arrive(1 + round % 2, 128);
        }
    } else if (t < 128) {
        for (int round = 0; round < 6; ++round) {
            wait(1 + round % 2, 128);
            total = total * 3 + slots[round % 2][127 - t];
            if (round < 4)
                arrive(3 + round % 2, 128);
        }
    } else {
        asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; bar.red.popc.u32 %0, 7, 64, !p; }"
                     : "=r"(total)
                     : "r"(t % 3));
    }
    out[t] = total + __syncthreads_count(total & 1) + 1000 * __syncthreads_or(t == 77);
}
