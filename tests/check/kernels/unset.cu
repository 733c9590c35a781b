KERNEL(accumulator, 1, 32)
{
    int total;
    if (!BUG)
        total = 0;
    for (int k = 0; k < n; k += 100)
        total += in[k]; // finds uninitialized-read: `total`
    out[threadIdx.x] = total;
}

KERNEL(setOnOnePath, 1, 32)
{
    int best;
    if (threadIdx.x < 31 || (!BUG && n > 0))
        best = in[threadIdx.x];
    out[threadIdx.x] = best; // finds uninitialized-read: Thread 31 of block 0 stores a value that comes from `best`
}

KERNEL(runningMaximum, 1, 32)
{
    int largest;
    if (!BUG)
        largest = 0;
    for (int k = 0; k < 8; ++k)
        if (in[k] > largest) // finds uninitialized-read: makes a decision
            largest = in[k];
    out[threadIdx.x] = largest;
}

KERNEL(outputNeverZeroed, 2, 32)
{
    int *to = BUG ? out : zero;
    to[blockIdx.x * 32 + threadIdx.x] += 2; // finds uninitialized-read: `out[0]`
}

KERNEL(counterNeverZeroed, 2, 32)
{
    atomicAdd(BUG ? out : zero, 1); // finds uninitialized-read: updates `out[0]`, which nothing has set
}

KERNEL(exchangeSetsACell, 1, 1)
{
    atomicExch(out, 5);
    out[1] = out[0];
}

KERNEL(reductionOverUnfilledTail, 1, 64)
{
    __shared__ int part[64];
    int t = threadIdx.x;
    if (t < 50 || !BUG)
        part[t] = in[t];
    for (int span = 32; span > 0; span /= 2) {
        __syncthreads();
        if (t < span)
            part[t] += part[t + span]; // finds uninitialized-read: `part[
    }
    if (t == 0)
        *out = part[0];
}

KERNEL(unfilledTileIsNeverStored, 1, 64)
{
    __shared__ float tile[64];
    int t = threadIdx.x;
    if (t < 50)
        tile[t] = in[t];
    __syncthreads();
    float value = powf(fmaxf(tile[t], 1.0f), 0.3f) + sinf(tile[t]);
    if (t < 50 + BUG)
        out[t] = value; // finds uninitialized-read: `tile[50]`
}

KERNEL(localHistogram, 1, 32)
{
    int counts[4];
    for (int k = 0; k < 4 - BUG; ++k)
        counts[k] = 0;
    ++counts[threadIdx.x % 4];
    out[threadIdx.x] = counts[3]; // finds uninitialized-read: `counts[3]`
}

KERNEL(unsetIndex, 1, 32)
{
    __shared__ int at;
    if (!BUG && threadIdx.x == 0)
        at = 1;
    __syncthreads();
    out[threadIdx.x] = in[at]; // finds uninitialized-read: computes an address from a value that comes from `at`
}

struct Padded {
    char tag;
    double weight;
    short rank;
};

__device__ __noinline__ Padded promoted(Padded p)
{
    ++p.rank;
    return p;
}

__device__ Padded records[32];

KERNEL(paddingIsCopied, 1, 32)
{
    __shared__ Padded staged[32];
    Padded p;
    p.tag = 1;
    p.rank = 2;
    if (!BUG)
        p.weight = 3;
    staged[threadIdx.x] = promoted(p);
    __syncthreads();
    records[threadIdx.x] = staged[31 - threadIdx.x]; // finds uninitialized-read
}

KERNEL(paddingPassesThroughRawMemory, 1, 32)
{
    Padded p;
    p.tag = 1;
    p.rank = 2;
    p.weight = 3;
    Padded *all = (Padded *)malloc(sizeof p);
    memcpy(all, &p, sizeof p);
    Padded q = *all;
    zero[threadIdx.x] = q.tag + q.rank + q.weight;
}

struct Flags {
    unsigned low : 3, middle : 7, high : 20;
};

KERNEL(bitFields, 1, 32)
{
    Flags flags;
    flags.low = threadIdx.x;
    flags.middle = 5;
    if (!BUG)
        flags.high = 1;
    out[threadIdx.x] = flags.low + flags.middle;
    if (flags.high == 1) // finds uninitialized-read
        zero[threadIdx.x] = 1;
}

union Either {
    char small;
    long long large;
};

__device__ Either eithers[32];

KERNEL(shortMemberOfUnion, 1, 32)
{
    Either e;
    e.small = 3;
    eithers[threadIdx.x] = e;
    out[threadIdx.x] = e.small;
}

KERNEL(bytesOfAWord, 1, 32)
{
    char *bytes = reinterpret_cast<char *>(out);
    if (threadIdx.x % 4 != 3 || !BUG)
        bytes[threadIdx.x] = 1;
    __syncthreads();
    zero[threadIdx.x] = out[threadIdx.x / 4]; // finds uninitialized-read
}

KERNEL(broadcastFromOneLane, 1, 64)
{
    int base;
    if (threadIdx.x % 32 == 0)
        base = atomicAdd(zero, 32);
    out[threadIdx.x] = __shfl_sync(~0U, base, BUG); // finds uninitialized-read: `base`
}

KERNEL(printed, 1, 1)
{
    int value;
    if (!BUG || n < 0)
        value = in[1];
    printf("%d %f\n", value, 1.0); // finds uninitialized-read: prints
}

__device__ int lastOf(const int *values, int count, bool fills)
{
    int scratch[4];
    for (int k = 0; k < count && fills; ++k)
        scratch[k] = values[k];
    return scratch[count - 1];
}

KERNEL(frameIsNewEachCall, 1, 32)
{
    out[threadIdx.x] = lastOf(in, 4, true);
    zero[threadIdx.x] = lastOf(in, 4, !BUG); // finds uninitialized-read: `scratch[3]`
}

KERNEL(heapBlock, 1, 2)
{
    int *p = (int *)malloc(8);
    p[0] = 1;
    out[threadIdx.x] = p[BUG]; // finds uninitialized-read: malloc
    free(p);
}

KERNEL(sharedIsNewEachBlock, 2, 32)
{
    __shared__ int scale;
    if (threadIdx.x == 0 && (blockIdx.x == 0 || !BUG))
        scale = 2;
    __syncthreads();
    out[blockIdx.x * 32 + threadIdx.x] = scale; // finds uninitialized-read: of block 1
}
