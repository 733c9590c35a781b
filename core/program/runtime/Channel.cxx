// The program's end of the channel. The runtime is compiled on the user's machine, once, and avoids the C++ library so
// that this is quick.

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

namespace {

enum Mutex { ChannelMutex, HeapMutex }; // They are recursive.

struct Backtrace {
    void *frames[wgBacktraceFrames];
};

// The system's file defines these. It also reports crashes, and the program's exit.
void lock(Mutex mutex);
void unlock(Mutex mutex);
void readChannel(void *bytes, size_t count);
void writeChannel(void *bytes, size_t count);
uint64_t mapShared(void *wanted, size_t bytes, const char *path);
void unmapShared(void *address, size_t bytes);
void protect(void *address, size_t bytes, bool refuses);
bool isMapped(char *address);
Backtrace takeBacktrace();

WgHostObject findHostObject(char *address);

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

void sendPacket() { writeChannel(&packet, sizeof(WgMessage) + packet.message.payloadBytes); }

void sendData(const void *bytes, size_t count)
{
    packet.message = {WgKind::Data};
    packet.append(bytes, count);
    sendPacket();
}

cudaError_t obeyUntilDone()
{
    for (;;) {
        WgMessage order;
        readChannel(&order, sizeof order);
        readChannel(packet.payload, order.payloadBytes);
        packet.payload[order.payloadBytes] = 0;
        char *address = (char *)order.values[0];
        const uint64_t bytes = order.values[1];
        uint64_t answer = 0;
        switch (order.kind) {
        case WgKind::Write: memcpy(address, packet.payload, order.payloadBytes); break;
        case WgKind::Print: fwrite(packet.payload, 1, order.payloadBytes, stdout); break;
        case WgKind::Unmap: unmapShared(address, bytes); break;
        case WgKind::Protect: protect(address, bytes, order.values[2]); break;
        case WgKind::Read:
            for (uint64_t done = 0; done < bytes; done += wgChunkBytes)
                sendData(address + done, bytes - done);
            break;
        case WgKind::Map:
            answer = mapShared(address, bytes, packet.payload);
            sendData(&answer, sizeof answer);
            break;
        case WgKind::Probe:
            answer = isMapped(address);
            sendData(&answer, sizeof answer);
            break;
        case WgKind::Find: {
            const WgHostObject object = findHostObject(address);
            sendData(&object, sizeof object);
            break;
        }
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
        lock(ChannelMutex);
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
    Call &data(const Backtrace &trace) { return data(&trace, sizeof trace); }
    Call &text(const char *text) { return data(text, strnlen(text, 4000)).data("", 1); }

    operator cudaError_t()
    {
        sendPacket();
        const cudaError_t status = obeyUntilDone();
        isInCall = false;
        unlock(ChannelMutex);
        errno = m_errno;
        return status;
    }
    void operator()() { (void)cudaError_t(*this); }

private:
    int m_errno;
};

} // namespace
