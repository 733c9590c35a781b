// All that the runtime asks of Windows. Channel.cxx and HostObjects.cxx declare these functions.

#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <windows.h>

namespace {

constexpr int signalStatus[] = {128 + 11, 128 + 8, 128 + 4, 128 + 6, 128 + 24}; // By WgCrash, as on Linux.

// Ours have taken the names of the C library's.
template <class Function> Function *libraryFunction(Function *&found, const char *name)
{
    return found ? found : found = (Function *)GetProcAddress(GetModuleHandleW(L"msvcrt.dll"), name);
}

// The C library cannot free an aligned block, so those are pages of their own. Gives their size, or 0 for another block.
size_t ownPages(void *p)
{
    MEMORY_BASIC_INFORMATION region;
    return p && (uint64_t)p % wgPageBytes == 0 && VirtualQuery(p, &region, sizeof region) && region.AllocationBase == p ? region.RegionSize : 0;
}

void systemFree(void *p)
{
    static void (*libraryFree)(void *);
    ownPages(p) ? (void)VirtualFree(p, 0, MEM_RELEASE) : libraryFunction(libraryFree, "free")(p);
}

void *systemReallocate(void *p, size_t bytes)
{
    static void *(*libraryRealloc)(void *, size_t);
    const size_t had = ownPages(p);
    void *moved = libraryFunction(libraryRealloc, "realloc")(had ? nullptr : p, bytes);
    if (had && moved)
        memcpy(moved, p, had < bytes ? had : bytes), systemFree(p);
    return moved;
}

// MinGW's search tree is never balanced, and a heap's addresses rise. This one is a treap, ranked by a hash.
struct TreeNode {
    const void *key;
    TreeNode *sides[2];

    uint64_t rank() const
    {
        const uint64_t mixed = (uint64_t)this * 0x9e3779b97f4a7c15;
        return (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15;
    }
};
using Compare = int (*)(const void *, const void *);

TreeNode **placeInTree(const void *key, TreeNode **at, Compare compare)
{
    for (int order; *at && (order = compare(key, (*at)->key)) != 0;)
        at = &(*at)->sides[order > 0];
    return at;
}

// Lifts a child into its parent's place.
void rotate(TreeNode *&top, bool side)
{
    TreeNode *child = top->sides[side];
    top->sides[side] = child->sides[!side];
    child->sides[!side] = top;
    top = child;
}

TreeNode *insert(const void *key, TreeNode *&top, Compare compare)
{
    if (!top && (top = (TreeNode *)systemReallocate(nullptr, sizeof(TreeNode))))
        *top = {key};
    const int order = top ? compare(key, top->key) : 0;
    if (order == 0)
        return top;
    TreeNode *node = insert(key, top->sides[order > 0], compare);
    if (node && top->sides[order > 0]->rank() > top->rank())
        rotate(top, order > 0);
    return node;
}

} // namespace

extern "C" {
// operator new calls these too. What the C library allocates for itself, as in strdup, stays unknown.
void *malloc(size_t bytes) { return noteAllocation(systemReallocate(nullptr, bytes), bytes, __builtin_return_address(0)); }
void *realloc(void *p, size_t bytes) { return reallocate(p, bytes, __builtin_return_address(0)); }
void free(void *p) { release(p, __builtin_return_address(0)); }

void *calloc(size_t count, size_t bytes)
{
    static void *(*libraryCalloc)(size_t, size_t);
    return noteAllocation(libraryFunction(libraryCalloc, "calloc")(count, bytes), count * bytes, __builtin_return_address(0));
}

void *aligned_alloc(size_t, size_t bytes) noexcept
{
    return noteAllocation(VirtualAlloc(nullptr, bytes ? bytes : 1, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE), bytes, __builtin_return_address(0));
}
int posix_memalign(void **p, size_t alignment, size_t bytes) noexcept { return (*p = aligned_alloc(alignment, bytes)) ? 0 : ENOMEM; }

void *tsearch(const void *key, void **root, Compare compare) { return insert(key, *(TreeNode **)root, compare); }
void *tfind(const void *key, void *const *root, Compare compare) { return *placeInTree(key, (TreeNode **)root, compare); }

void *tdelete(const void *key, void **root, Compare compare)
{
    TreeNode **at = placeInTree(key, (TreeNode **)root, compare), *node = *at;
    if (!node)
        return nullptr;
    while (node->sides[0] && node->sides[1]) {
        const bool side = node->sides[1]->rank() > node->sides[0]->rank();
        rotate(*at, side);
        at = &(*at)->sides[!side];
    }
    *at = node->sides[!node->sides[0]];
    systemFree(node);
    return root;
}

void (*__imp__assert)(const char *, const char *, unsigned) = [](const char *condition, const char *file, unsigned line) {
    wgAssertFail(condition, file, line, "host code");
};
}

namespace {

SRWLOCK mutexes[2];
thread_local int lockDepths[2];
HANDLE mainThread;

void lock(Mutex mutex) { lockDepths[mutex]++ == 0 ? AcquireSRWLockExclusive(mutexes + mutex) : void(); }
void unlock(Mutex mutex) { --lockDepths[mutex] == 0 ? ReleaseSRWLockExclusive(mutexes + mutex) : void(); }

template <class Transfer> void transferAll(Transfer transfer, void *bytes, size_t count)
{
    for (DWORD done = 0, moved = 0; done < count; done += moved) {
        if (!transfer((HANDLE)_get_osfhandle(wgChannelFile), (char *)bytes + done, count - done, &moved, nullptr))
            TerminateProcess(GetCurrentProcess(), 125);
    }
}

void readChannel(void *bytes, size_t count) { transferAll(ReadFile, bytes, count); }
void writeChannel(void *bytes, size_t count) { fflush(stdout), transferAll(WriteFile, bytes, count); }

// The path is the worker's id, and its handle of the section.
uint64_t mapShared(void *wanted, size_t bytes, const char *path)
{
    char *rest;
    HANDLE worker = OpenProcess(PROCESS_DUP_HANDLE, FALSE, strtoul(path, &rest, 10)), section = nullptr;
    DuplicateHandle(worker, LongToHandle(atol(rest)), GetCurrentProcess(), &section, 0, FALSE, DUPLICATE_SAME_ACCESS);
    void *mapped = MapViewOfFileEx(section, FILE_MAP_WRITE, 0, 0, bytes, wanted);
    CloseHandle(section), CloseHandle(worker);
    return (uint64_t)mapped;
}

void unmapShared(void *address, size_t) { UnmapViewOfFile(address); }

void protect(void *address, size_t bytes, bool refuses)
{
    DWORD before;
    VirtualProtect(address, bytes, refuses ? PAGE_NOACCESS : PAGE_READWRITE, &before);
}

bool isMapped(char *address)
{
    MEMORY_BASIC_INFORMATION region;
    return VirtualQuery(address, &region, sizeof region) && region.State == MEM_COMMIT;
}

Backtrace takeBacktrace()
{
    Backtrace trace = {};
    RtlCaptureStackBackTrace(0, wgBacktraceFrames, trace.frames, nullptr);
    return trace;
}

Backtrace backtraceFrom(CONTEXT context)
{
    Backtrace trace = {};
    for (int depth = 0; depth < wgBacktraceFrames && (depth == 0 || context.Rip) && isMapped((char *)context.Rsp); ++depth) {
        trace.frames[depth] = (void *)(context.Rip + (depth == 0)); // The worker takes each for a return address.
        DWORD64 base, frame;
        void *handlerData;
        if (RUNTIME_FUNCTION *function = RtlLookupFunctionEntry(context.Rip, &base, nullptr))
            RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, context.Rip, function, &context, &handlerData, &frame, nullptr);
        else
            context.Rip = *(DWORD64 *)context.Rsp, context.Rsp += 8;
    }
    return trace;
}

// Windows tells no address that is outside the processor's range, as the CPU device's are, but a register has it.
[[noreturn]] void reportCrash(WgCrash crash, const Backtrace &trace, const CONTEXT &context = {}, uint64_t address = 0)
{
    Call("crash", crash, address == ~0ull ? 0 : address, address == ~0ull).data(trace).data(&context.Rax, 128);
    sendPacket();
    TerminateProcess(GetCurrentProcess(), signalStatus[int(crash)]);
    __builtin_unreachable();
}

LONG onException(EXCEPTION_POINTERS *exception)
{
    const CONTEXT &context = *exception->ContextRecord;
    const uint64_t address = exception->ExceptionRecord->ExceptionInformation[1];
    switch (exception->ExceptionRecord->ExceptionCode) {
    case EXCEPTION_ACCESS_VIOLATION:
        // Managed memory is out of reach from a launch until the program waits for it.
        if (!isInCall && isMapped((char *)address) && cudaError_t(Call("touch", address).data(backtraceFrom(context))) == cudaSuccess)
            return EXCEPTION_CONTINUE_EXECUTION;
        reportCrash(WgCrash::BadAccess, backtraceFrom(context), context, address);
    case EXCEPTION_STACK_OVERFLOW: reportCrash(WgCrash::BadAccess, backtraceFrom(context), context, context.Rsp);
    case EXCEPTION_INT_DIVIDE_BY_ZERO:
    case EXCEPTION_INT_OVERFLOW: reportCrash(WgCrash::Arithmetic, backtraceFrom(context));
    case EXCEPTION_ILLEGAL_INSTRUCTION:
    case EXCEPTION_BREAKPOINT: reportCrash(WgCrash::Trap, backtraceFrom(context));
    case 0xC0000374: reportCrash(WgCrash::Abort, backtraceFrom(context)); // The heap is damaged.
    default: return EXCEPTION_CONTINUE_SEARCH;
    }
}

// The C library cannot buffer by lines, so until the program's time is up this passes its output on.
DWORD watch(void *timeIsUp)
{
    const HANDLE events[] = {timeIsUp, mainThread};
    DWORD first;
    while ((first = WaitForMultipleObjects(2, events, FALSE, 30)) == WAIT_TIMEOUT)
        fflush(stdout);
    // The main thread ends alone when its stack has no room even for a handler.
    if (first != WAIT_OBJECT_0)
        reportCrash(WgCrash::BadAccess, {}, {}, wgPageBytes);
    CONTEXT context = {};
    context.ContextFlags = CONTEXT_FULL;
    SuspendThread(mainThread);
    GetThreadContext(mainThread, &context);
    const Backtrace trace = backtraceFrom(context);
    ResumeThread(mainThread); // It may hold a lock.
    reportCrash(WgCrash::Interrupted, trace);
}

__attribute__((constructor(101))) void startRuntime()
{
    SetHandleInformation((HANDLE)_get_osfhandle(wgChannelFile), HANDLE_FLAG_INHERIT, 0);
    _setmode(1, _O_BINARY), _setmode(2, _O_BINARY);
    setvbuf(stdout, nullptr, _IOFBF, 1 << 14);
    setvbuf(stderr, nullptr, _IONBF, 0);

    ULONG handlerStack = 1 << 17;
    SetThreadStackGuarantee(&handlerStack);
    AddVectoredExceptionHandler(0, onException);
    mainThread = OpenThread(THREAD_ALL_ACCESS, FALSE, GetCurrentThreadId());
    char name[40];
    snprintf(name, sizeof name, "warpglass-interrupt-%lu", GetCurrentProcessId());
    CreateThread(nullptr, 0, watch, CreateEventA(nullptr, TRUE, FALSE, name), 0, nullptr);
    atexit([] { Call("exit")(); });
}

} // namespace

extern "C" void abort() { reportCrash(WgCrash::Abort, takeBacktrace()); }
