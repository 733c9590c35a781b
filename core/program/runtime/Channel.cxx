// The program's end of the channel: all that the runtime asks of the operating system. It is compiled on the user's
// machine, once, and avoids the C++ library so that this is quick.

#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace {

pthread_mutex_t channelMutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
thread_local const WgAt *currentCall;
thread_local bool isInCall;

// The program's own pointers may be bad, so its data goes through here: then it faults, and the stream stays whole.
struct Packet {
    WgMessage message;
    char payload[wgChunkBytes + 1];

    void append(const volatile void *bytes, size_t count)
    {
        count = count < wgChunkBytes - message.payloadBytes ? count : wgChunkBytes - message.payloadBytes;
        memcpy(payload + message.payloadBytes, (const void *)bytes, count);
        message.payloadBytes += count;
    }
} packet;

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

void sendPacket() { transferAll(write, &packet, sizeof(WgMessage) + packet.message.payloadBytes); }

void sendData(const void *bytes, size_t count)
{
    packet.message = {WgKind::Data};
    packet.append(bytes, count);
    sendPacket();
}

uint64_t mapShared(void *wanted, size_t bytes, const char *path)
{
    const int file = open(path, O_RDWR | O_CLOEXEC);
    void *mapped = mmap(wanted, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (mapped != MAP_FAILED && wanted && mapped != wanted)
        munmap(mapped, bytes);
    return mapped == MAP_FAILED || (wanted && mapped != wanted) ? 0 : (uint64_t)mapped;
}

cudaError_t obeyUntilDone()
{
    for (;;) {
        WgMessage order;
        transferAll(read, &order, sizeof order);
        transferAll(read, packet.payload, order.payloadBytes);
        packet.payload[order.payloadBytes] = 0;
        char *address = (char *)order.values[0];
        const uint64_t bytes = order.values[1];
        uint64_t answer = 0;
        switch (order.kind) {
        case WgKind::Write: memcpy(address, packet.payload, order.payloadBytes); break;
        case WgKind::Print: fwrite(packet.payload, 1, order.payloadBytes, stdout); break;
        case WgKind::Unmap: munmap(address, bytes); break;
        case WgKind::Protect: mprotect(address, bytes, order.values[2] ? PROT_NONE : PROT_READ | PROT_WRITE); break;
        case WgKind::Read:
            for (uint64_t done = 0; done < bytes; done += wgChunkBytes)
                sendData(address + done, bytes - done);
            break;
        case WgKind::Map:
            answer = mapShared(address, bytes, packet.payload);
            sendData(&answer, sizeof answer);
            break;
        case WgKind::Probe:
            answer = msync(address - order.values[0] % getpagesize(), 1, MS_ASYNC) == 0;
            sendData(&answer, sizeof answer);
            break;
        default: return cudaError_t(order.values[0]);
        }
    }
}

// One request. Only one thread has one at a time.
class Call
{
public:
    template <class... T> explicit Call(const char *operation, T... values) : m_errno(errno)
    {
        pthread_mutex_lock(&channelMutex);
        isInCall = true;
        const WgAt *at = currentCall;
        packet.message = {WgKind::Call, 0, at ? at->site.unit : 0, at ? at->site.line : 0, {(uint64_t)values...}};
        text(operation).text(at ? at->function : operation).text(at ? at->site.file : "");
        text(at ? at->site.text : "").text(at ? at->types : "");
    }

    Call &data(const volatile void *bytes, size_t count)
    {
        packet.append(bytes, count);
        return *this;
    }
    Call &text(const char *text) { return data(text, strnlen(text, 4000)).data("", 1); }

    operator cudaError_t()
    {
        sendPacket();
        const cudaError_t status = obeyUntilDone();
        isInCall = false;
        pthread_mutex_unlock(&channelMutex);
        errno = m_errno;
        return status;
    }
    void operator()() { (void)cudaError_t(*this); }

private:
    int m_errno;
};

void onSignal(int number, siginfo_t *info, void *context)
{
    void *frames[48] = {};
    backtrace(frames, 48);
    // Managed memory is out of reach from a launch until the program waits for it.
    if (number == SIGSEGV && info->si_code == SEGV_ACCERR && !isInCall &&
        cudaError_t(Call("touch", info->si_addr).data(frames, sizeof frames)) == cudaSuccess)
        return;

    const WgCrash crash = number == SIGFPE                          ? WgCrash::Arithmetic
                          : number == SIGILL || number == SIGTRAP ? WgCrash::Trap
                          : number == SIGABRT                     ? WgCrash::Abort
                          : number == SIGXCPU                     ? WgCrash::Interrupted
                                                                  : WgCrash::BadAccess;
    fflush_unlocked(stdout);
    // The processor tells no address that is outside its range, as the CPU device's are, but a register has it.
    const mcontext_t &registers = ((ucontext_t *)context)->uc_mcontext;
    Call("crash", crash, info->si_addr, info->si_code == SI_KERNEL).data(frames, sizeof frames).data(&registers, 128);
    sendPacket();
    signal(number, SIG_DFL);
    raise(number);
    _exit(128 + number);
}

__attribute__((constructor(101))) void startRuntime()
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    fcntl(wgChannelFile, F_SETFD, FD_CLOEXEC);
    setvbuf(stdout, nullptr, _IOLBF, 1 << 14);
    signal(SIGPIPE, SIG_DFL);

    // The first backtrace allocates, which a handler must not; and a full stack leaves the handler no room.
    void *frame;
    backtrace(&frame, 1);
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
