#define GLOBAL_ID (blockIdx.x * blockDim.x + threadIdx.x)
#define BARRIER_UNLESS_BUG if (!BUG) __syncthreads()

KERNEL(reverseInShared, 1, 64)
{
    __shared__ int s[64];
    s[threadIdx.x] = in[threadIdx.x];
    BARRIER_UNLESS_BUG;
    out[threadIdx.x] = s[63 - threadIdx.x]; // finds race: between line 7 and line 9
}

KERNEL(readBeforeItIsSet, 1, 64)
{
    __shared__ int s;
    if (threadIdx.x != 63 && BUG)
        out[threadIdx.x] = s; // finds race
    else if (threadIdx.x == 63)
        s = 1;
}

KERNEL(nextRoundOverwrites, 1, 64)
{
    __shared__ int s[64];
    int total = 0;
    for (int round = 0; round < 2; ++round) {
        s[threadIdx.x] = 1; // finds race: next round
        __syncthreads();
        total += s[63 - threadIdx.x];
        BARRIER_UNLESS_BUG;
    }
    out[threadIdx.x] = total;
}

KERNEL(lostUpdates, 2, 64)
{
    if (BUG)
        zero[threadIdx.x % 4] += 1; // finds race: atomicAdd
    else
        atomicAdd(&zero[threadIdx.x % 4], 1);
}

KERNEL(oneWarpIncrements, 1, 32)
{
    ++zero[BUG ? 0 : threadIdx.x]; // finds race: 32 times. Each thread reads the old value
}

KERNEL(oneAdderInEachBlock, 4, 32)
{
    if (threadIdx.x == 0)
        zero[BUG ? 0 : blockIdx.x] += 5; // finds race: atomicAdd
}

KERNEL(volatileIsNotAtomic, 1, 64)
{
    volatile int *counter = zero + (BUG ? 0 : threadIdx.x);
    *counter = *counter + 1; // finds race
}

KERNEL(blockIndexForgotten, 2, 32)
{
    out[BUG ? threadIdx.x : GLOBAL_ID] = GLOBAL_ID; // finds race: different values
}

KERNEL(everyBlockDoesTheSame, 2, 32)
{
#if BUG
    zero[threadIdx.x] += 1; // finds race: differ in `blockIdx.x`, which the kernel never uses
#endif
}

KERNEL(stencilInPlace, 4, 32)
{
    int at = GLOBAL_ID;
    int next = zero[at + 1];
    __syncthreads();
    (BUG ? zero : out)[at] = next + 1; // finds race: Blocks run in any order
}

KERNEL(zeroedByOneThread, 4, 32)
{
    if (BUG && GLOBAL_ID == 0)
        *zero = 0;
    atomicAdd(zero, 1); // finds race
}

KERNEL(binsReadTooEarly, 1, 64)
{
    __shared__ int bins[8];
    if (threadIdx.x < 8)
        bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[threadIdx.x % 8], 1);
    BARRIER_UNLESS_BUG;
    if (threadIdx.x < 8)
        atomicAdd(&zero[threadIdx.x], bins[threadIdx.x]); // finds race
}

KERNEL(slotReadBeforeTheAtomic, 1, 64)
{
    int seen = BUG ? *zero : 0; // finds race: the old value that the atomic function returns
    out[atomicAdd(zero, 1)] = seen;
}

KERNEL(lastThreadReadsTheSum, 2, 32)
{
    atomicAdd(zero, 1);
    if (BUG && GLOBAL_ID == 63)
        *out = *zero; // finds race
}

KERNEL(maximumReadTooEarly, 1, 64)
{
    atomicMax(zero, in[threadIdx.x]);
    BARRIER_UNLESS_BUG;
    if (*zero == in[threadIdx.x]) // finds race
        *out = threadIdx.x;
}

KERNEL(volatileWarpReduction, 1, 64)
{
    __shared__ int part[64];
    volatile int *s = part;
    int t = threadIdx.x;
    s[t] = in[t];
    __syncthreads();
    for (int span = 32; span > 0 && t < 32; span /= 2) {
        int sum = s[t] + s[t + span];
        if (!BUG)
            __syncwarp();
        s[t] = sum; // finds race: even with `volatile`
        __syncwarp();
    }
    if (t == 0)
        *out = s[0];
}

KERNEL(syncWarpHoldsOneWarp, 1, 64)
{
    __shared__ int s[64];
    s[threadIdx.x] = 1 + threadIdx.x;
    __syncwarp();
    out[threadIdx.x] = s[threadIdx.x ^ (BUG ? 32 : 16)]; // finds race
}

KERNEL(halfWarpsSyncApart, 1, 32)
{
    __shared__ int s[32];
    s[threadIdx.x] = threadIdx.x;
    __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
    out[threadIdx.x] = s[threadIdx.x ^ (BUG ? 16 : 8)]; // finds race
}

KERNEL(orderPassesThroughALane, 1, 32)
{
    __shared__ int s;
    int t = threadIdx.x;
    if (t == 0)
        s = 7;
    if (t < 2 && !BUG)
        __syncwarp(0b011);
    if (t == 1 || t == 2)
        __syncwarp(0b110);
    if (t == 2)
        *out = s; // finds race
}

KERNEL(loadFeedsAShuffle, 1, 32)
{
    int value = zero[0] + zero[threadIdx.x];
    for (int d = 16; d > 0; d /= 2)
        value += __shfl_xor_sync(~0U, value, d);
    zero[threadIdx.x] = value + 1;
}

KERNEL(bytesShareAWord, 2, 64)
{
    __shared__ char small[64];
    __shared__ short halves[64];
    small[threadIdx.x] = threadIdx.x;
    halves[threadIdx.x] = small[threadIdx.x];
    reinterpret_cast<char *>(out)[threadIdx.x * 2 + blockIdx.x] = halves[threadIdx.x];
}

KERNEL(wordOverBytes, 1, 64)
{
    __shared__ int words[16];
    reinterpret_cast<char *>(words)[threadIdx.x] = threadIdx.x;
    BARRIER_UNLESS_BUG;
    out[threadIdx.x] = words[threadIdx.x / 4]; // finds race
}

KERNEL(vectorsOverlapScalars, 1, 32)
{
    reinterpret_cast<int4 *>(zero)[threadIdx.x] = make_int4(1, 2, 3, 4);
    out[threadIdx.x] = zero[4 * threadIdx.x + 3 + BUG]; // finds race
}

KERNEL(allRaiseOneFlag, 8, 64)
{
    __shared__ int any;
    any = 0;
    __syncthreads();
    if (in[threadIdx.x] % 3)
        any = 1;
    __syncthreads();
    *out = any;
}

KERNEL(allFillOneTable, 3, 64)
{
    __shared__ int table[8];
    for (int k = 0; k < 8; ++k) {
        table[k] = in[k];
        out[k] = in[k];
    }
    zero[GLOBAL_ID] = table[threadIdx.x % 8] + out[threadIdx.x % 8];
}

KERNEL(rowsFillOneTile, 1, 64)
{
    __shared__ int tile[8];
    tile[threadIdx.x % 8] = in[threadIdx.x % 8];
    BARRIER_UNLESS_BUG;
    out[threadIdx.x] = tile[threadIdx.x / 8]; // finds race
}

__device__ double addDouble(double *address, double value)
{
    unsigned long long *bits = (unsigned long long *)address, old = *bits, assumed;
    do {
        assumed = old;
        old = atomicCAS(bits, assumed, __double_as_longlong(value + __longlong_as_double(assumed)));
    } while (assumed != old);
    return __longlong_as_double(old);
}

KERNEL(compareAndSwapLoop, 3, 40)
{
    addDouble(reinterpret_cast<double *>(zero), 1);
}

KERNEL(lookBeforeAtomic, 3, 40)
{
    if (in[GLOBAL_ID] > *zero)
        atomicMax(zero, in[GLOBAL_ID]);
}

KERNEL(volatileStopFlag, 3, 40)
{
    volatile int *found = zero;
    for (int k = 0; k < 4 && !*found; ++k)
        if (GLOBAL_ID * 4 + k == 301)
            *found = 1;
}

KERNEL(blockScopedAtomic, 2, 32)
{
    atomicAdd_block(&zero[BUG ? 0 : blockIdx.x], 1); // finds race: `_block`
}

struct Views {
    int *from;
    int *to;
};

KERNEL(pointersInAStruct, 1, 32)
{
    Views views{zero, BUG ? zero : out};
    Views copy = views;
    copy.to[threadIdx.x] = copy.from[threadIdx.x + 1] + 1; // finds race
}

__device__ int *kept;

KERNEL(pointerKeptInMemory, 1, 32)
{
    if (threadIdx.x == 0)
        kept = BUG ? zero : out;
    __syncthreads();
    int next = zero[threadIdx.x + 1];
    kept[threadIdx.x] = next + 1; // finds race
}

KERNEL(buffersSwapEachRound, 1, 64)
{
    __shared__ int a[64], b[64];
    int *from = a, *to = b, t = threadIdx.x;
    from[t] = in[t];
    __syncthreads();
    for (int gap = 1; gap < 64; gap *= 2) {
        to[t] = from[t] + (t >= gap ? from[t - gap] : 0); // finds race
        __syncthreads();
        int *was = from;
        from = to;
        to = BUG ? to : was;
    }
    out[t] = from[t];
}
