#pragma once

#include <stdint.h>

// What passes between a user's program and the worker that serves its CUDA calls. Both ends compile this file.
// The program sends a Call and obeys the worker's messages until Done.

constexpr int wgChannelFile = 100;
constexpr uint32_t wgChunkBytes = 1 << 17;
constexpr uint64_t wgPageBytes = 64 << 10; ///< A multiple of every system's page.
constexpr int wgBacktraceFrames = 48;

enum class WgKind : uint32_t {
    /// From the program. The payload is the operation, the function, its file, its arguments as written and their
    /// types, each ending in a zero byte, and then any data.
    Call,
    Data, ///< From the program: a chunk of what Read asked for, or the answer to Map, Probe or Find.

    Done,    ///< With the call's cudaError_t.
    Read,    ///< Address, bytes.
    Write,   ///< Address. The payload is one chunk.
    Print,   ///< The payload is one chunk for standard output.
    Map,     ///< Address or 0, bytes. The payload is the shared memory's path. It answers with the address, or 0.
    Unmap,   ///< Address, bytes.
    Protect, ///< Address, bytes, and whether access is to be refused.
    Probe,   ///< Address. It answers whether that is memory of its own.
    Find,    ///< Address. It answers with the WgHostObject there.
};

struct WgMessage {
    WgKind kind;
    uint32_t payloadBytes;
    int32_t unit;
    int32_t line;
    uint64_t values[12];
};

/// A variable of the program's, or a block of its heap. All is zero if none is known.
struct WgHostObject {
    uint64_t start;
    uint64_t bytes;
    uint64_t allocatedAt; ///< Return addresses.
    uint64_t freedAt;
    char name[64]; ///< A variable's.
};

enum class WgCrash : uint64_t { BadAccess, Arithmetic, Trap, Abort, Interrupted };
