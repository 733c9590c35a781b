#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace wg::gpu {

/// The values of CUresult that get a message of their own.
namespace result {
enum : int {
    Success = 0,
    OutOfMemory = 2,
    StubLibrary = 34,
    NoDevice = 100,
    NotReady = 600,
    IllegalAddress = 700,
    LaunchTimeout = 702,
    Assert = 710,
    HardwareStackError = 714,
    MisalignedAddress = 716,
    CooperativeLaunchTooLarge = 720,
    DriverMismatch = 803,
};
} // namespace result

/// The part of the CUDA driver API that we use, declared here so that the build needs no CUDA header.
struct Driver {
    using Handle = void *;

    int version = 0; ///< 12090 for CUDA 12.9.

    int (*init)(unsigned flags);
    int (*driverGetVersion)(int *version);
    int (*getErrorString)(int error, const char **text);
    int (*deviceGetCount)(int *count);
    int (*deviceGet)(int *device, int ordinal);
    int (*deviceGetName)(char *name, int length, int device);
    int (*deviceGetPciBusId)(char *id, int length, int device);
    int (*deviceGetAttribute)(int *value, int attribute, int device);
    int (*deviceTotalMem)(size_t *bytes, int device);
    int (*devicePrimaryCtxRetain)(Handle *context, int device);
    int (*devicePrimaryCtxRelease)(int device);
    int (*ctxSetCurrent)(Handle context);
    int (*ctxSynchronize)();
    int (*ctxSetLimit)(int limit, size_t value);
    int (*memGetInfo)(size_t *free, size_t *total);
    int (*memAlloc)(uint64_t *address, size_t bytes);
    int (*memFree)(uint64_t address);
    int (*memAllocHost)(void **data, size_t bytes);
    int (*memFreeHost)(void *data);
    int (*memcpyHtoD)(uint64_t to, const void *from, size_t bytes);
    int (*memcpyDtoH)(void *to, uint64_t from, size_t bytes);
    int (*memcpyDtoD)(uint64_t to, uint64_t from, size_t bytes);
    int (*memcpyHtoDAsync)(uint64_t to, const void *from, size_t bytes, Handle stream);
    int (*memcpyDtoHAsync)(void *to, uint64_t from, size_t bytes, Handle stream);
    int (*memsetD8)(uint64_t to, unsigned char value, size_t bytes);
    int (*moduleLoadData)(Handle *module, const void *image);
    int (*moduleUnload)(Handle module);
    int (*moduleGetFunction)(Handle *function, Handle module, const char *name);
    int (*moduleGetGlobal)(uint64_t *address, size_t *bytes, Handle module, const char *name);
    int (*funcGetAttribute)(int *value, int attribute, Handle function);
    int (*funcSetAttribute)(Handle function, int attribute, int value);
    int (*occupancyMaxActiveBlocks)(int *blocks, Handle function, int blockThreads, size_t dynamicSharedBytes);
    int (*launchKernel)(Handle function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned sharedBytes, Handle stream, void **arguments,
                        void **extra);
    int (*launchCooperativeKernel)(Handle function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                                   unsigned blockY, unsigned blockZ, unsigned sharedBytes, Handle stream,
                                   void **arguments);
    int (*eventCreate)(Handle *event, unsigned flags);
    int (*eventDestroy)(Handle event);
    int (*eventRecord)(Handle event, Handle stream);
    int (*eventQuery)(Handle event);
    int (*eventSynchronize)(Handle event);
    int (*eventElapsedTime)(float *milliseconds, Handle start, Handle end);

    std::string errorText(int error) const;
    /// Throws Error unless `error` is Success. `failure` is a sentence with no full stop.
    void check(int error, const std::string &failure) const;
};

/// Loads and starts the driver, once. Throws Error, with one sentence on what to do, if there is no usable one.
const Driver &driver();
/// Whether the machine has NVIDIA's driver at all.
bool isDriverInstalled();
/// The sentence for a driver that cannot load the code of this major release of CUDA.
std::string oldDriverMessage(int driverVersion, int neededMajor);

/// Owns a module, an event or pinned memory.
using Owned = std::unique_ptr<void, int (*)(void *)>;

Owned makeEvent();
Owned allocatePinned(size_t bytes);

} // namespace wg::gpu
