#define GLOBAL_ID (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL(lastBlockSums, 40, 32)
{
    __shared__ bool isLast;
    if (threadIdx.x == 0) {
        out[blockIdx.x] = in[blockIdx.x];
        if (!BUG)
            __threadfence();
        isLast = atomicInc((unsigned *)zero, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (isLast) {
        zero[1 + threadIdx.x] = out[threadIdx.x]; // finds race: `__threadfence()`
        if (threadIdx.x == 0)
            *zero = 0;
    }
}

KERNEL(allFenceThenOneSignals, 6, 64)
{
    __shared__ unsigned ticket;
    out[GLOBAL_ID] = 1;
    if (BUG)
        __threadfence_block();
    else
        __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        ticket = atomicAdd(zero, 1);
    __syncthreads();
    for (int b = 0; ticket == gridDim.x - 1 && b < gridDim.x; ++b)
        zero[1 + threadIdx.x] += out[b * 64 + 63 - threadIdx.x]; // finds race
}

KERNEL(signalWithoutBarrier, 3, 64)
{
    out[GLOBAL_ID] = 1;
    if (!BUG)
        __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        if (atomicAdd(zero, 1) == gridDim.x - 1)
            zero[1] = out[63]; // finds race
    }
}

KERNEL(storeAfterTheFence, 3, 1)
{
    if (!BUG)
        out[blockIdx.x] = 1;
    __threadfence();
    if (BUG)
        out[blockIdx.x] = 1;
    if (atomicAdd(zero, 1) == gridDim.x - 1)
        zero[1] = out[0]; // finds race
}

KERNEL(counterResetsItself, 8, 32)
{
    if (atomicAdd(zero, 1) == 8 * 32 - 1)
        *zero = 0;
}

KERNEL(lockWithoutFence, 4, 32)
{
    if (threadIdx.x == 0) {
        while (atomicCAS(zero, 0, 1) != 0) {
        }
        zero[1] += 1; // finds race: __threadfence()
        if (!BUG)
            __threadfence();
        atomicExch(zero, 0);
    }
}

KERNEL(unlockByVolatileStore, 4, 8)
{
    while (atomicCAS(zero, 0, 1) != 0) {
    }
    zero[1] += 1;
    __threadfence();
    *(volatile int *)zero = 0;
}

KERNEL(wrongLock, 2, 40)
{
    int *lock = zero + (BUG ? threadIdx.x % 2 : 0);
    for (bool done = false; !done;) {
        if (atomicExch(lock, 1) == 0) {
            __threadfence();
            zero[8] += 1; // finds race: the same one
            __threadfence();
            atomicExch(lock, 0);
            done = true;
        }
    }
}

KERNEL(lockHasNoPartInTheRace, 1, 64)
{
    __shared__ int s[64];
    s[threadIdx.x] = 1;
    if (!BUG)
        __syncthreads();
    int value = s[63 - threadIdx.x]; // finds race: Put `__syncthreads()` between
    while (atomicCAS(zero, 0, 1) != 0) {
    }
    zero[1] += value;
    __threadfence();
    atomicExch(zero, 0);
}

KERNEL(manyLocksInTurn, 2, 8)
{
    for (int k = 0; k < 60; ++k) {
        int bucket = (k * 7 + GLOBAL_ID) % 50;
        while (atomicCAS(zero + bucket, 0, 1) != 0) {
        }
        __threadfence();
        zero[100 + bucket] += 1;
        __threadfence();
        atomicExch(zero + bucket, 0);
    }
}

KERNEL(lockInShared, 2, 48)
{
    __shared__ int lock, total;
    if (threadIdx.x == 0)
        lock = total = 0;
    __syncthreads();
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    total += threadIdx.x;
    __threadfence_block();
    atomicExch(&lock, 0);
    __syncthreads();
    out[GLOBAL_ID] = total;
}

KERNEL(chainOfFlags, 30, 32)
{
    volatile int *ready = zero;
    if (threadIdx.x == 0 && blockIdx.x > 0)
        while (ready[blockIdx.x - 1] == 0) {
        }
    __syncthreads();
    out[GLOBAL_ID] = blockIdx.x > 0 ? out[GLOBAL_ID - 32] + out[threadIdx.x] : 1; // finds race: `__threadfence()`
    __syncthreads();
    if (threadIdx.x == 0) {
        if (!BUG)
            __threadfence();
        ready[blockIdx.x] = 1;
    }
}

KERNEL(firstBlockWaitsForLast, 70, 32)
{
    if (GLOBAL_ID == 69 * 32) {
        *out = 5;
        __threadfence();
        atomicExch(zero, 1);
    } else if (GLOBAL_ID == 0) {
        while (atomicAdd(zero, 0) == 0) {
        }
        out[1] = *out;
    }
}

KERNEL(ownGridBarrier, 5, 32)
{
    int *from = zero + 200, *to = out;
    for (int round = 1; round < 5; ++round) {
        to[GLOBAL_ID] = from[(GLOBAL_ID + 50) % 160] + 1;
        __syncthreads();
        if (threadIdx.x == 0) {
            __threadfence();
            atomicAdd(zero, 1);
            while (*(volatile int *)zero < round * gridDim.x) {
            }
        }
        __syncthreads();
        int *was = from;
        from = to;
        to = was;
    }
}

KERNEL(lastWarpLearnsByShuffle, 3, 64)
{
    int ticket = 0, lane = threadIdx.x % 32;
    if (lane == 0) {
        out[GLOBAL_ID / 32] = 1;
        __threadfence();
        ticket = atomicAdd(zero, 1);
    }
    if (__shfl_sync(~0U, ticket, 0) == 5 && lane < 6)
        zero[1 + lane] = out[lane];
}

KERNEL(producerAndConsumerWarps, 1, 96)
{
    __shared__ int s[32];
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    if (warp == 0) {
        if (!BUG)
            s[lane] = lane;
        asm volatile("bar.arrive 1, 64;");
        if (BUG)
            s[lane] = lane;
    } else if (warp == 1) {
        asm volatile("bar.sync 1, 64;");
        out[lane] = s[31 - lane]; // finds race
    }
}

KERNEL(lookBackThroughPackedFlags, 20, 32)
{
    volatile int *status = zero;
    if (threadIdx.x != 0)
        return;
    int id = atomicAdd(zero + 1000, 1), sum = 0;
    status[id] = 1 << 2 | 1;
    for (int before = id - 1, word = 0; before >= 0 && (word & 3) != 2; --before) {
        do
            word = status[before];
        while ((word & 3) == 0);
        sum += word >> 2;
    }
    status[id] = (sum + 1) << 2 | 2;
    out[id] = sum;
}

KERNEL(hashTable, 4, 64)
{
    int key = GLOBAL_ID % 100 + 1;
    for (int slot = key * 7 % 128;; slot = (slot + 1) % 128) {
        int old = atomicCAS(zero + slot, 0, key);
        if (old == 0)
            out[slot] = key;
        if (old == 0 || old == key) {
            atomicAdd(zero + 200 + slot, 1);
            break;
        }
    }
}
