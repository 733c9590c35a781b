KERNEL(returnedThreadsHaveArrived, 1, 64)
{
    __shared__ int s[64];
    s[threadIdx.x] = 1 + threadIdx.x;
    if (threadIdx.x >= 40)
        return;
    __syncthreads();
    out[threadIdx.x] = s[63 - threadIdx.x];
}

KERNEL(guardAroundTheWholeBody, 1, 64)
{
    if (threadIdx.x < 40) {
        out[threadIdx.x] = 1;
        __syncthreads();
        zero[threadIdx.x] = out[0];
    }
}

KERNEL(returnsFromALoop, 1, 64)
{
    for (int round = 0; round < 8; ++round) {
        if (threadIdx.x % 10 == round) {
            out[threadIdx.x] = round;
            return;
        }
        __syncthreads();
    }
    out[threadIdx.x] = -1;
}

KERNEL(continuesAfterTheBarrier, 1, 64)
{
    int round = 0;
    while (round < 8) {
        __syncthreads();
        if (++round % 2 == threadIdx.x % 2)
            continue;
        zero[threadIdx.x] += 1;
    }
}

KERNEL(conditionOfTheWholeBlock, 4, 64)
{
    if (threadIdx.x == 63)
        return;
    for (int round = 0; round < 8; ++round)
        if (round % 4 == blockIdx.x)
            __syncthreads();
    out[blockIdx.x * 64 + threadIdx.x] = 1;
}

KERNEL(barrierInsideTheGuard, 1, 64)
{
    __shared__ int s[64];
    int t = threadIdx.x;
    s[t] = in[t];
    __syncthreads();
    for (int span = 32; span > 0; span /= 2) {
        if (t < span) {
            s[t] += s[t + span];
            if (BUG)
                __syncthreads(); // finds barrier-divergence: goes past this barrier
        }
        if (!BUG)
            __syncthreads();
    }
    if (t == 0)
        *out = s[0];
}

KERNEL(loopsOfDifferentLength, 1, 64)
{
    int total = 0;
    for (int at = threadIdx.x; at < (BUG ? 100 : 128); at += 64) {
        total += in[at];
        __syncthreads(); // finds barrier-divergence
    }
    out[threadIdx.x] = total;
}

KERNEL(leavesTheLoopSooner, 1, 64)
{
    int at = threadIdx.x;
    do {
        __syncthreads(); // finds barrier-divergence
        if (threadIdx.x == 5) {
            out[5] = 0;
            return;
        }
        at += 64;
    } while (at < (BUG ? 100 : 128));
    out[threadIdx.x] = 1;
}

KERNEL(othersWaitAtTheNext, 1, 64)
{
    if (threadIdx.x < 32 || !BUG)
        __syncthreads(); // finds barrier-divergence: waits at another
    out[threadIdx.x] = 1;
    __syncthreads();
}

KERNEL(takingTurns, 1, 64)
{
    for (int round = 0; round < 4; ++round)
        if (!BUG || threadIdx.x % 2 == round % 2)
            __syncthreads(); // finds barrier-divergence
}

__device__ void meet()
{
    __syncthreads();
}

KERNEL(oneFunctionFromTwoBranches, 1, 64)
{
    if (BUG && threadIdx.x < 32) {
        meet(); // finds barrier-divergence
        out[threadIdx.x] = 1;
    } else {
        meet();
        out[threadIdx.x] = 2;
    }
}

KERNEL(countingBarrierInTwoBranches, 1, 64)
{
    if (BUG && threadIdx.x < 32)
        out[threadIdx.x] = __syncthreads_count(1); // finds barrier-divergence
    else
        out[threadIdx.x] = 1 + __syncthreads_count(1);
}

KERNEL(maskLeavesOutTheCaller, 1, 32)
{
    out[threadIdx.x] = __ballot_sync(BUG ? 0xffff : ~0U, 1); // finds warp-mask: is lane 16
}

KERNEL(maskNamesThoseAtABarrier, 1, 32)
{
    int value = 1;
    if (threadIdx.x < 16)
        value = __shfl_xor_sync(BUG ? ~0U : 0xffff, value, 1); // finds warp-mask: for lane 16
    __syncthreads();
    out[threadIdx.x] = value;
}

KERNEL(maskNamesThoseWhoGoOn, 1, 32)
{
    int value = 1;
    if (threadIdx.x < 16)
        value = __any_sync(BUG ? ~0U : 0xffff, value); // finds warp-mask: lane 16 of its warp goes past it
    out[threadIdx.x] = value;
}

KERNEL(masksDiffer, 1, 32)
{
    __syncwarp(BUG && threadIdx.x < 16 ? 0xffff : ~0U); // finds warp-mask
    __syncthreads();
}

KERNEL(sumOverReturnedLanes, 1, 32)
{
    int lane = threadIdx.x;
    if (lane >= 20)
        return;
    int value = in[lane];
    for (int d = 16; d > 0; d /= 2) {
        int other = __shfl_down_sync(~0U, value, d); // finds warp-mask: which has no part in it
        if (BUG || lane + d < 20)
            value += other;
    }
    if (lane == 0)
        *out = value;
}

KERNEL(upperLanesHoldRubbish, 1, 32)
{
    unsigned mask = __ballot_sync(~0U, threadIdx.x < 8);
    if (threadIdx.x < 8) {
        int value = in[threadIdx.x];
        for (int d = 4; d > 0; d /= 2)
            value += __shfl_down_sync(mask, value, d);
        if (threadIdx.x == 0)
            *out = value;
    }
}

KERNEL(shufflesInBothBranches, 1, 32)
{
    if (threadIdx.x % 2)
        out[threadIdx.x] = __shfl_xor_sync(~0U, 1, 1);
    else
        out[threadIdx.x] = 2 * __shfl_xor_sync(~0U, 2, 1);
}

KERNEL(activeLanesAggregate, 2, 50)
{
    if (threadIdx.x % 3) {
        unsigned mask = __activemask();
        int leader = __ffs(mask) - 1, lane = threadIdx.x % 32, base;
        if (lane == leader)
            base = atomicAdd(zero, __popc(mask));
        out[__shfl_sync(mask, base, leader) + __popc(mask & ((1 << lane) - 1))] = threadIdx.x;
    }
}

KERNEL(onlyTheFirstWarpShuffles, 1, 80)
{
    int value = in[threadIdx.x];
    if (threadIdx.x < 32)
        value = __reduce_add_sync(~0U, value);
    out[threadIdx.x] = value;
}
