#define GLOBAL_ID (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL(guardMissing, 9, 128)
{
    int at = GLOBAL_ID;
    if (BUG || at < n)
        out[at] = in[at] + 1; // finds out-of-bounds: Thread 0 of block 8 writes `out[1024]`, but `out` has 1024 elements. 128 threads do this. The grid has more threads than elements: guard the write with `if (at < n)`. This line does the same to `in`.
}

KERNEL(guardOffByOne, 9, 128)
{
    int at = GLOBAL_ID;
    if (at < n + BUG)
        out[at] = 1; // finds out-of-bounds: `<=` where it needs `<`
}

KERNEL(leftNeighbour, 2, 64)
{
    int at = GLOBAL_ID;
    if (BUG || at > 0)
        out[at] = in[at - 1]; // finds out-of-bounds: reads `in[-1]`
}

KERNEL(unsignedWrapsAround, 1, 32)
{
    if (BUG || threadIdx.x > 0)
        out[threadIdx.x] = in[threadIdx.x - 1]; // finds out-of-bounds: `in[4294967295]`
}

KERNEL(sharedNeighbour, 1, 64)
{
    __shared__ float first[64 - BUG];
    __shared__ float second[64];
    second[threadIdx.x] = 2;
    first[threadIdx.x] = 1; // finds out-of-bounds: writes `first[63]`, but `first` has 63 elements
    __syncthreads();
    out[threadIdx.x] = first[0] + second[0];
}

KERNEL(sharedTile, 1, 64)
{
    __shared__ double tile[4][8];
    if (BUG || threadIdx.x < 32)
        tile[threadIdx.x / 8][threadIdx.x % 8] = 1; // finds out-of-bounds: element 32 of `tile`, but it has 32 elements (4 × 8)
}

KERNEL(dynamicCountsElements, 1, 256)
{
    extern __shared__ float slab[];
    if (BUG || threadIdx.x < 64)
        slab[threadIdx.x] = 1; // finds out-of-bounds: counts bytes, not elements
}

KERNEL(localArray, 1, 32)
{
    int before[4] = {}, own[4], after[4] = {};
    for (int k = 0; k < 4 + BUG; ++k)
        own[k] = k; // finds out-of-bounds: `own[4]`
    out[threadIdx.x] = own[threadIdx.x % 4] + before[n % 4] + after[n % 4];
}

__constant__ int weights[5] = {1, 2, 3, 4, 5};

KERNEL(constantArray, 1, 32)
{
    out[threadIdx.x] = weights[threadIdx.x % (5 + BUG)]; // finds out-of-bounds: `weights[5]`
}

KERNEL(atomicInLibrary, 1, 32)
{
    atomicAdd(&zero[in[n - 1] + BUG], 1); // finds out-of-bounds: updates `zero[1024]`
}

KERNEL(nullPointer, 1, 32)
{
    int *p = n > 0 && BUG ? nullptr : out;
    p[threadIdx.x] = 1; // finds out-of-bounds: null pointer
}

KERNEL(heapOverrun, 1, 4)
{
    int *p = (int *)malloc(BUG ? 4 : 4 * sizeof(int));
    for (int k = 0; k < 4; ++k)
        p[k] = k; // finds out-of-bounds: byte 4 of a block from malloc, but it has 4 bytes
    free(p);
}

KERNEL(useAfterFree, 1, 4)
{
    int *p = (int *)malloc(sizeof(int));
    *p = 1;
    if (BUG)
        free(p);
    out[threadIdx.x] = *p; // finds out-of-bounds: has been freed
}

KERNEL(misalignedStoreHasNoSequel, 1, 32)
{
    int *row = out + 8 * threadIdx.x + BUG;
    int4 four = make_int4(1, 2, 3, 4);
    *reinterpret_cast<int4 *>(row) = four; // finds misaligned: multiple of 16
    zero[threadIdx.x] = row[2];
}

KERNEL(pointerGoesOutAndBack, 1, 32)
{
    const int *end = in + n + 5000;
    out[threadIdx.x] = end[-5001 - int(threadIdx.x)];
}

KERNEL(failedAssert, 1, 32)
{
    assert(threadIdx.x < 32 - BUG); // finds assert
}
