// All that the runtime asks of Linux. Channel.cxx and HostObjects.cxx declare these functions.

#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

extern "C" {
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t), *__libc_memalign(size_t, size_t);
void __libc_free(void *);

// The C library and operator new call these too, so every block of the heap is known.
void *malloc(size_t bytes) noexcept { return noteAllocation(__libc_malloc(bytes), bytes, __builtin_return_address(0)); }
void *calloc(size_t count, size_t bytes) noexcept { return noteAllocation(__libc_calloc(count, bytes), count * bytes, __builtin_return_address(0)); }
void *memalign(size_t alignment, size_t bytes) noexcept { return noteAllocation(__libc_memalign(alignment, bytes), bytes, __builtin_return_address(0)); }
void *aligned_alloc(size_t alignment, size_t bytes) noexcept { return memalign(alignment, bytes); }
int posix_memalign(void **p, size_t alignment, size_t bytes) noexcept { return (*p = memalign(alignment, bytes)) ? 0 : ENOMEM; }
void *realloc(void *p, size_t bytes) noexcept { return reallocate(p, bytes, __builtin_return_address(0)); }
void free(void *p) noexcept { release(p, __builtin_return_address(0)); }
}

namespace {

void *systemReallocate(void *p, size_t bytes) { return __libc_realloc(p, bytes); }
void systemFree(void *p) { __libc_free(p); }

pthread_mutex_t mutexes[] = {PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};

void lock(Mutex mutex) { pthread_mutex_lock(mutexes + mutex); }
void unlock(Mutex mutex) { pthread_mutex_unlock(mutexes + mutex); }

template <class Transfer> void transferAll(Transfer transfer, void *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        const ssize_t moved = transfer(wgChannelFile, (char *)bytes + done, count - done);
        if (moved > 0)
            done += moved;
        else if (moved == 0 || errno != EINTR)
            _exit(125);
    }
}

void readChannel(void *bytes, size_t count) { transferAll(read, bytes, count); }
void writeChannel(void *bytes, size_t count) { transferAll(write, bytes, count); }

uint64_t mapShared(void *wanted, size_t bytes, const char *path)
{
    const int file = open(path, O_RDWR | O_CLOEXEC);
    void *mapped = mmap(wanted, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (mapped != MAP_FAILED && wanted && mapped != wanted)
        munmap(mapped, bytes);
    return mapped == MAP_FAILED || (wanted && mapped != wanted) ? 0 : (uint64_t)mapped;
}

void unmapShared(void *address, size_t bytes) { munmap(address, bytes); }
void protect(void *address, size_t bytes, bool refuses) { mprotect(address, bytes, refuses ? PROT_NONE : PROT_READ | PROT_WRITE); }
bool isMapped(char *address) { return msync(address - (uint64_t)address % getpagesize(), 1, MS_ASYNC) == 0; }

Backtrace takeBacktrace()
{
    Backtrace trace = {};
    backtrace(trace.frames, wgBacktraceFrames);
    return trace;
}

void onSignal(int number, siginfo_t *info, void *context)
{
    const Backtrace trace = takeBacktrace();
    // Managed memory is out of reach from a launch until the program waits for it.
    if (number == SIGSEGV && info->si_code == SEGV_ACCERR && !isInCall &&
        cudaError_t(Call("touch", info->si_addr).data(trace)) == cudaSuccess)
        return;

    const WgCrash crash = number == SIGFPE                          ? WgCrash::Arithmetic
                          : number == SIGILL || number == SIGTRAP ? WgCrash::Trap
                          : number == SIGABRT                     ? WgCrash::Abort
                          : number == SIGXCPU                     ? WgCrash::Interrupted
                                                                  : WgCrash::BadAccess;
    fflush_unlocked(stdout);
    // The processor tells no address that is outside its range, as the CPU device's are, but a register has it.
    const mcontext_t &registers = ((ucontext_t *)context)->uc_mcontext;
    Call("crash", crash, info->si_addr, info->si_code == SI_KERNEL).data(trace).data(&registers, 128);
    sendPacket();
    signal(number, SIG_DFL);
    raise(number);
    _exit(128 + number);
}

__attribute__((constructor(101))) void startRuntime()
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    fcntl(wgChannelFile, F_SETFD, FD_CLOEXEC);
    // As on a terminal: a read of line-buffered input first prints a prompt that has no line break.
    setvbuf(stdout, nullptr, _IOLBF, 1 << 14);
    setvbuf(stdin, nullptr, _IOLBF, 1 << 14);
    signal(SIGPIPE, SIG_DFL);

    // The first backtrace allocates, which a handler must not; and a full stack leaves the handler no room.
    takeBacktrace();
    static char handlerStack[1 << 17];
    const stack_t stack = {handlerStack, 0, sizeof handlerStack};
    sigaltstack(&stack, nullptr);
    struct sigaction action = {};
    action.sa_sigaction = onSignal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGXCPU};
    for (const int number : numbers)
        sigaction(number, &action, nullptr);
    static const pid_t self = getpid();
    atexit([] { getpid() == self ? Call("exit")() : void(); });
}

} // namespace
