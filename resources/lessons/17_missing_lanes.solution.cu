// Lanes that are not there: a solution

//@ const n = 300
//@ const seed = 1
//@ buffer int a[n] = randint(-9, 10, seed)
//@ buffer int b[n] = randint(-9, 10, seed + 100)
//@ buffer int result[1] = zeros
//@ launch dot<<<ceil_div(n, 64), 64>>>(result, a, b, n)
//@ expect result[i] = sum(k, n, a[k] * b[k])

__global__ void dot(int *result, const int *a, const int *b, int n)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    int value = at < n ? a[at] * b[at] : 0;
    for (int d = 16; d > 0; d /= 2)
        value += __shfl_down_sync(0xffffffff, value, d);
    if (threadIdx.x % 32 == 0)
        atomicAdd(result, value);
}

// The lesson is judged on these sizes and seeds too.
//@ case n = 7, seed = 2
//@ case n = 256, seed = 3
//@ case n = 4001, seed = 4
