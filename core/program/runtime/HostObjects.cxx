// The bounds of the program's own arrays, so that the worker can hold a copy to them: the blocks of the heap, which the
// system's file reports here, and the variables that the source announces with a WgVariable.

#include <search.h>

namespace {

void *systemReallocate(void *p, size_t bytes);
void systemFree(void *p);

struct HeapBlock {
    char *start;
    size_t bytes;
    void *allocatedAt, *freedAt;
    bool isPinned;
    bool hasOwnPages; // So the host's use of it faults once it is freed, as with CUDA's pinned memory.
};

void *heapTree;
thread_local bool isInHeap; // The tree's own memory is not in it.
thread_local const WgVariable *lastVariable;

// Freed blocks are held back for a while, or the next allocation would take their place.
constexpr size_t maxHeldBlocks = 256, maxHeldBytes = 32 << 20;
HeapBlock *heldBlocks[maxHeldBlocks];
size_t firstHeld, heldCount, heldBytes;

struct HeapLock {
    HeapLock() { lock(HeapMutex), isInHeap = true; }
    ~HeapLock() { isInHeap = false, unlock(HeapMutex); }
};

int compareBlocks(const void *left, const void *right)
{
    const HeapBlock *a = (const HeapBlock *)left, *b = (const HeapBlock *)right;
    return a->start == b->start ? 0 : a->start < b->start ? -(a->start + a->bytes <= b->start) : b->start + b->bytes <= a->start;
}

HeapBlock *findBlock(void *inside)
{
    const HeapBlock key = {(char *)inside, 1};
    void *node = tfind(&key, &heapTree, compareBlocks);
    return node ? *(HeapBlock **)node : nullptr;
}

void forget(HeapBlock *block)
{
    tdelete(block, &heapTree, compareBlocks);
    systemFree(block);
}

void *noteAllocation(void *start, size_t bytes, void *caller)
{
    if (!start || isInHeap)
        return start;
    const HeapLock guard;
    if (HeapBlock *block = (HeapBlock *)systemReallocate(nullptr, sizeof(HeapBlock))) {
        *block = {(char *)start, bytes, caller};
        tsearch(block, &heapTree, compareBlocks);
    }
    return start;
}

// Null for memory that the heap does not know of. It aborts if the worker knows that this cannot be freed.
HeapBlock *blockToFree(void *p)
{
    HeapBlock *block = (HeapLock(), findBlock(p));
    block = block && block->start == p ? block : nullptr;
    if (block && !block->freedAt && !block->isPinned)
        return block;
    if (!isInCall && cudaError_t(Call("hostFree", p, block ? block->freedAt : nullptr)) != cudaSuccess)
        abort();
    return block;
}

void protectPages(const HeapBlock *block, bool refuses)
{
    if (block->hasOwnPages)
        protect(block->start, (block->bytes + wgPageBytes - 1) / wgPageBytes * wgPageBytes, refuses);
}

void release(void *p, void *caller)
{
    HeapBlock *block = p && !isInHeap ? blockToFree(p) : nullptr;
    if (!block)
        return systemFree(p);
    const HeapLock guard;
    if (block->bytes > maxHeldBytes)
        return forget(block), systemFree(p);
    for (; heldCount == maxHeldBlocks || heldBytes + block->bytes > maxHeldBytes; --heldCount) {
        HeapBlock *oldest = heldBlocks[firstHeld++ % maxHeldBlocks];
        void *start = oldest->start;
        heldBytes -= oldest->bytes;
        protectPages(oldest, false);
        forget(oldest), systemFree(start);
    }
    block->freedAt = caller;
    protectPages(block, true);
    heldBytes += block->bytes;
    heldBlocks[(firstHeld + heldCount++) % maxHeldBlocks] = block;
}

void *reallocate(void *p, size_t bytes, void *caller)
{
    if (HeapBlock *block = p && !isInHeap ? blockToFree(p) : nullptr)
        HeapLock(), forget(block);
    return noteAllocation(systemReallocate(p, bytes), bytes, caller);
}

// A pinned block has whole pages, of which the program asked for so many bytes.
void markPinned(void *p, bool isPinned, size_t bytes = 0)
{
    const HeapLock guard;
    if (HeapBlock *block = findBlock(p))
        block->isPinned = isPinned, block->hasOwnPages = true, block->bytes = isPinned ? bytes : block->bytes;
}

WgHostObject findHostObject(char *address)
{
    WgHostObject object = {};
    for (const WgVariable *variable = lastVariable; variable; variable = variable->outer) {
        if (size_t(address - (char *)variable->start) < variable->bytes) {
            object = {(uint64_t)variable->start, variable->bytes};
            strncpy(object.name, variable->name, sizeof object.name - 1);
            return object;
        }
    }
    const HeapLock guard;
    if (const HeapBlock *block = findBlock(address))
        object = {(uint64_t)block->start, block->bytes, (uint64_t)block->allocatedAt, (uint64_t)block->freedAt};
    return object;
}

} // namespace

WgVariable::WgVariable(const volatile void *start, size_t bytes, const char *name) : start(start), bytes(bytes), name(name), outer(lastVariable)
{
    lastVariable = this;
}

WgVariable::~WgVariable() { lastVariable = outer; }
