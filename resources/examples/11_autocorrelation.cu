// Autocorrelation of 33.5 million samples
// For each lag, add up x[i] * x[i + lag]. Threads cannot all `+=` into
// one cell: that is a race. Each keeps a sum of its own, a warp combines
// them, and one lane adds atomically.

//@ const n = 33553921
//@ const lags = 4
//@ buffer float x[n] = rand(1)
//@ buffer double correlation[lags] = zeros
//@ launch correlate<<<dim3(ceil_div(n, 256 * 64), lags), 256>>>(correlation, x, n)
//@ host correlateOnHost(correlation, x, n, lags)
//@ tolerance correlation rtol=1e-9

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
// Cards before 2016 have no atomicAdd for double. Swap the sum in, until
// no other thread got there first.
__device__ void atomicAdd(double *cell, double amount)
{
    auto *bits = (unsigned long long *)cell;
    for (unsigned long long seen = *bits, expected = ~seen; seen != expected;) {
        expected = seen;
        seen = atomicCAS(bits, expected, __double_as_longlong(__longlong_as_double(expected) + amount));
    }
}
#endif

__global__ void correlate(double *correlation, const float *x, int n)
{
    int lag = blockIdx.y;
    double total = 0;
    for (int at = blockIdx.x * blockDim.x + threadIdx.x; at + lag < n; at += gridDim.x * blockDim.x)
        total += x[at] * x[at + lag];
    for (int distance = 16; distance > 0; distance /= 2)
        total += __shfl_down_sync(0xffffffff, total, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&correlation[lag], total);
}

void correlateOnHost(double *correlation, const float *x, int n, int lags)
{
    for (int lag = 0; lag < lags; ++lag)
        for (int at = 0; at + lag < n; ++at)
            correlation[lag] += x[at] * x[at + lag];
}
