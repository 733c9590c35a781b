// A driver with one small card, whose memory is the host's and whose kernels do nothing. A kernel's name says how its
// launch ends, and MOCK_CUDA what is wrong with the driver or special about the card.

#include "core/gpu/Attribute.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <set>
#include <string>

namespace {

constexpr size_t cardBytes = size_t{256} << 20;
int launchState = 0;

bool is(const char *mode)
{
    const char *chosen = std::getenv("MOCK_CUDA");
    return chosen && std::strcmp(chosen, mode) == 0;
}

template <class Value>
int give(Value *to, Value value)
{
    *to = value;
    return 0;
}

int copy(void *to, const void *from, size_t bytes)
{
    std::memcpy(to, from, bytes);
    return launchState;
}

int launch(const std::string &name)
{
    for (const auto &[word, state] :
         {std::pair{"hangs", 600}, {"illegal", 700}, {"outlasts", 702}, {"asserts", 710}, {"misaligned", 716}}) {
        if (name.find(word) != std::string::npos)
            launchState = state;
    }
    if (name.find("prints") != std::string::npos)
        std::puts("printed by the driver");
    if (launchState == 710)
        std::fputs("lab.cu:4: void asserts(): block: [1,0,0], thread: [7,0,0] Assertion `x > 0` failed.\n", stderr);
    return 0;
}

} // namespace

// clang-format off
extern "C" {
int cuDriverGetVersion(int *version) { return give(version, is("old") ? 11040 : 13000); }
int cuInit(unsigned) { return is("no-card") ? 100 : is("mismatch") ? 803 : 0; }
int cuGetErrorString(int, const char **text) { return give(text, "a mock error"); }
int cuDeviceGetCount(int *count) { return give(count, 1); }
int cuDeviceGet(int *device, int ordinal) { return give(device, ordinal); }
int cuDeviceGetName(char *name, int, int) { return copy(name, "Mock GPU", 9); }
int cuDeviceGetPCIBusId(char *id, int, int) { return copy(id, "0000:01:00.0", 13); }
int cuDeviceTotalMem_v2(size_t *bytes, int) { return give(bytes, cardBytes); }
int cuDevicePrimaryCtxRetain(void **, int) { return 0; }
int cuDevicePrimaryCtxRelease_v2(int) { return 0; }
int cuCtxSetCurrent(void *) { return 0; }
int cuCtxSynchronize() { return launchState; }
int cuCtxSetLimit(int, size_t) { return 0; }
int cuMemGetInfo_v2(size_t *free, size_t *total) { return give(free, cardBytes) + give(total, cardBytes); }
int cuMemAlloc_v2(void **address, size_t bytes) { return give(address, std::malloc(bytes)); }
int cuMemFree_v2(void *address) { std::free(address); return 0; }
int cuMemAllocHost_v2(void **data, size_t bytes) { return cuMemAlloc_v2(data, bytes); }
int cuMemFreeHost(void *data) { return cuMemFree_v2(data); }
int cuMemcpyHtoD_v2(void *to, const void *from, size_t bytes) { return copy(to, from, bytes); }
int cuMemcpyDtoH_v2(void *to, const void *from, size_t bytes) { return copy(to, from, bytes); }
int cuMemcpyDtoD_v2(void *to, const void *from, size_t bytes) { return copy(to, from, bytes); }
int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, void *) { return copy(to, from, bytes); }
int cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes, void *) { return copy(to, from, bytes); }
int cuMemsetD8_v2(void *to, unsigned char value, size_t bytes) { std::memset(to, value, bytes); return 0; }
int cuModuleLoadData(const void **module, const void *image) { return give(module, image); }
int cuModuleUnload(void *) { return 0; }
int cuModuleGetGlobal_v2(uint64_t *, size_t *, void *, const char *) { return 500; }
int cuFuncGetAttribute(int *value, int attribute, void *) { return give(value, attribute == 0 ? 1024 : 0); }
int cuFuncSetAttribute(void *, int, int) { return 0; }
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, void *, int, size_t) { return give(blocks, 1); }
int cuLaunchKernel(const std::string *kernel) { return launch(*kernel); }
int cuLaunchCooperativeKernel() { return 720; }
int cuEventCreate(void **, unsigned) { return 0; }
int cuEventDestroy_v2(void *) { return 0; }
int cuEventRecord(void *, void *) { return 0; }
int cuEventQuery(void *) { return launchState; }
int cuEventSynchronize(void *) { return launchState; }
int cuEventElapsedTime(float *milliseconds, void *, void *) { return give(milliseconds, 0.25F); }
// clang-format on

int cuModuleGetFunction(const std::string **kernel, void *, const char *name)
{
    static std::set<std::string> names;
    return give(kernel, &*names.insert(name).first);
}

int cuDeviceGetAttribute(int *value, int attribute, int)
{
    using namespace wg::gpu::attribute;
    std::map<int, int> values{{MaxThreadsPerBlock, 1024},
                              {MaxBlock, 1024},
                              {MaxBlock + 1, 1024},
                              {MaxBlock + 2, 64},
                              {MaxGrid, INT32_MAX},
                              {MaxGrid + 1, 65535},
                              {MaxGrid + 2, 65535},
                              {SharedBytesPerBlock, 49152},
                              {Multiprocessors, 3},
                              {ClockKilohertz, 1'000'000},
                              {KernelExecTimeout, is("display")},
                              {CapabilityMajor, is("kepler") ? 3 : 8},
                              {CapabilityMinor, 6}};
    return give(value, values[attribute]);
}
}
