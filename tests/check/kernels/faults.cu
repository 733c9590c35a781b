#include <cuda/std/array>

KERNEL(trap, 2, 64)
{
    if (n < 0)
        __trap();
    if (BUG && blockIdx.x == 1 && threadIdx.x == 63)
        __trap(); // finds device-fault: Thread 63 of block 1
}

KERNEL(trapWhileOthersWait, 1, 64)
{
    if (threadIdx.x < 32)
        __barrier_sync(0);
    else if (BUG)
        __trap(); // finds device-fault: Thread 32
    else
        return;
}

KERNEL(libraryAborts, 1, 64)
{
    out[threadIdx.x] = 1;
    if (BUG && threadIdx.x == 5)
        cuda::std::terminate(); // finds device-fault: Thread 5
}

KERNEL(namedBarriersNeverComplete, 1, 64)
{
    if (threadIdx.x < 32)
        __barrier_sync_count(1, BUG ? 64 : 32); // finds deadlock
    else
        __barrier_sync_count(2, BUG ? 64 : 32);
}

KERNEL(trapInAHelper, 1, 64)
{
    const auto require = [](bool holds) {
        if (!holds)
            __trap(); // finds device-fault: Thread 40
    };
    require(!BUG || threadIdx.x != 40);
}
