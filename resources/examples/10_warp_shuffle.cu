// A dot product with warp shuffles
// The 32 threads of a warp can read each other's registers, with no
// shared memory and no barrier. One atomic for each warp then adds to the
// result, which must start at zero.

//@ const n = 100000
//@ buffer int a[n] = randint(-100, 100, 1)
//@ buffer int b[n] = randint(-100, 100, 2)
//@ buffer int result[1] = zeros
//@ launch dot<<<ceil_div(n, 256), 256>>>(result, a, b, n)
//@ expect result[i] = sum(k, n, a[k] * b[k])

__global__ void dot(int *result, const int *a, const int *b, int n)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    // Spare threads stay, and add 0: the mask below promises all 32
    // lanes.
    int value = at < n ? a[at] * b[at] : 0;
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(0xffffffff, value, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(result, value);
}
