// What a user's host code is compiled against, after NVIDIA's declarations of the runtime's C functions.

#include <typeinfo>

#ifdef _WIN32
// Its C library lacks these, and the runtime has them.
extern "C" void *aligned_alloc(size_t alignment, size_t bytes) noexcept;
extern "C" int posix_memalign(void **p, size_t alignment, size_t bytes) noexcept;
#endif

struct WgSite {
    int unit, line;
    const char *file, *text;
};

// While one lives, calls of the runtime belong to this place in the source.
struct WgAt {
    WgAt(WgSite site, const char *function, const char *types);
    cudaError_t pass(cudaError_t status);

    WgSite site;
    const char *function, *types;
    const WgAt *outer;
};

// While one lives, a copy that starts in this variable must end in it.
struct WgVariable {
    WgVariable(const volatile void *start, size_t bytes, const char *name);
    ~WgVariable();

    const volatile void *start;
    size_t bytes;
    const char *name;
    const WgVariable *outer;
};

template <class... T> void (*wgTypesOf(T...))(T...);
void (*wgTypesOf(...))(); // For arrays of variable length.
int wgLine(WgSite site);
int wgRegister(int unit, const volatile void *variable, const char *name);
void wgCapture(WgSite site, const volatile void *array);
void wgUseVariable(WgSite site, const volatile void *variable, bool isWrite);
#define WG_LINE_ wgLine(WG_HERE(""))

// An unnamed parameter has no bytes, and a reference is passed as its address.
struct WgArgument {
    const volatile void *value;
    size_t bytes;
    bool isReference;
};
template <class T> constexpr bool wgIsReference = false;
template <class T> constexpr bool wgIsReference<T &> = true;
template <class Declared, class T> WgArgument wgArgument(T &value)
{
    return {(const void *)__builtin_addressof(value), wgIsReference<Declared> ? sizeof(void *) : sizeof value, wgIsReference<Declared>};
}
void wgConfigure(WgSite site, dim3 grid, dim3 block, size_t sharedBytes = 0, cudaStream_t stream = 0);
void wgLaunch(int unit, const char *kernel, const WgArgument *arguments, int count);

template <class Kernel, int Unit, class... T> void wgEnterKernel(const T &...values)
{
    const WgArgument arguments[] = {values..., {}};
    wgLaunch(Unit, typeid(Kernel *).name(), arguments, sizeof...(T));
}

// Courses still print the properties that CUDA 13 dropped.
struct WgDeviceProp : cudaDeviceProp {
#if CUDART_VERSION >= 13000
    int clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode;
#endif
};
#undef cudaGetDeviceProperties
#define cudaDeviceProp WgDeviceProp
cudaError_t cudaGetDeviceProperties(WgDeviceProp *properties, int device);
cudaError_t cudaChooseDevice(int *device, const WgDeviceProp *properties);

extern "C" {
cudaError_t cudaThreadSynchronize();
cudaError_t cudaThreadExit();
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache);
cudaError_t cudaThreadSetLimit(cudaLimit, size_t);
cudaError_t cudaProfilerStart();
cudaError_t cudaProfilerStop();
}

// These are hints, whose parameters differ between releases.
#undef cudaMemPrefetchAsync
#undef cudaMemAdvise
#define cudaMemPrefetchAsync wgHint
#define cudaMemAdvise wgHint
#define cudaStreamAttachMemAsync wgHint
template <class... T> cudaError_t wgHint(T...) { return cudaSuccess; }

// The C++ forms.
template <class T> cudaError_t cudaMalloc(T **p, size_t bytes) { return cudaMalloc((void **)p, bytes); }
template <class T> cudaError_t cudaMallocAsync(T **p, size_t bytes, cudaStream_t s) { return cudaMallocAsync((void **)p, bytes, s); }
template <class T> cudaError_t cudaMallocManaged(T **p, size_t bytes, unsigned flags = 1) { return cudaMallocManaged((void **)p, bytes, flags); }
template <class T> cudaError_t cudaMallocHost(T **p, size_t bytes, unsigned flags = 0) { return cudaHostAlloc((void **)p, bytes, flags); }
template <class T> cudaError_t cudaHostAlloc(T **p, size_t bytes, unsigned flags) { return cudaHostAlloc((void **)p, bytes, flags); }
template <class T> cudaError_t cudaHostGetDevicePointer(T **p, void *host, unsigned flags) { return cudaHostGetDevicePointer((void **)p, host, flags); }
template <class T> cudaError_t cudaMallocPitch(T **p, size_t *pitch, size_t width, size_t height) { return cudaMallocPitch((void **)p, pitch, width, height); }
inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) { return cudaEventCreateWithFlags(event, flags); }

template <class T> cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice)
{
    return cudaMemcpyToSymbol((const void *)&symbol, from, bytes, offset, kind);
}
template <class T> cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost)
{
    return cudaMemcpyFromSymbol(to, (const void *)&symbol, bytes, offset, kind);
}
template <class T> cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t = 0)
{
    return cudaMemcpyToSymbol(symbol, from, bytes, offset, kind);
}
template <class T> cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t = 0)
{
    return cudaMemcpyFromSymbol(to, symbol, bytes, offset, kind);
}
template <class T> cudaError_t cudaGetSymbolAddress(void **p, const T &symbol) { return cudaGetSymbolAddress(p, (const void *)&symbol); }
template <class T> cudaError_t cudaGetSymbolSize(size_t *bytes, const T &symbol) { return cudaGetSymbolSize(bytes, (const void *)&symbol); }

template <class T> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel) { return cudaFuncGetAttributes(attributes, (const void *)kernel); }
template <class T> cudaError_t cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value) { return cudaFuncSetAttribute((const void *)kernel, attribute, value); }
template <class T> cudaError_t cudaFuncSetCacheConfig(T *, cudaFuncCache) { return cudaSuccess; }
template <class T> cudaError_t cudaFuncSetSharedMemConfig(T *, cudaSharedMemConfig) { return cudaSuccess; }
template <class T> cudaError_t cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **arguments, size_t sharedBytes = 0, cudaStream_t stream = 0)
{
    return cudaLaunchKernel((const void *)kernel, grid, block, arguments, sharedBytes, stream);
}
template <class... P, class... T> cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(P...), T &&...values)
{
    return [&](P... converted) {
        void *arguments[] = {(void *)&converted..., nullptr};
        return cudaLaunchKernelExC(config, (const void *)kernel, arguments);
    }(values...);
}
template <class T> cudaError_t cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block, void **arguments, size_t sharedBytes = 0, cudaStream_t stream = 0)
{
    return cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, sharedBytes, stream);
}
template <class T> cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T *kernel, int blockSize, size_t sharedBytes)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize, sharedBytes);
}

template <class T> cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T *kernel, int blockSize, size_t sharedBytes, unsigned)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, blockSize, sharedBytes);
}

// Of the block sizes that fill a multiprocessor best, the largest.
template <class T, class Shared> cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid, int *block, T kernel, Shared sharedBytesOf, int limit = 0)
{
    cudaFuncAttributes attributes;
    int multiprocessors = 0;
    if (const cudaError_t status = cudaFuncGetAttributes(&attributes, (const void *)kernel))
        return status;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    if (limit <= 0 || limit > attributes.maxThreadsPerBlock)
        limit = attributes.maxThreadsPerBlock;
    *grid = *block = 0;
    for (int size = limit, best = 0; size > 0; size = (size - 1) / 32 * 32) {
        int blocks = 0;
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, (const void *)kernel, size, sharedBytesOf(size));
        if (blocks * size > best) {
            best = blocks * size;
            *grid = blocks * multiprocessors;
            *block = size;
        }
    }
    return cudaSuccess;
}
template <class T> cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid, int *block, T kernel, size_t sharedBytes = 0, int limit = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(grid, block, kernel, [=](int) { return sharedBytes; }, limit);
}
