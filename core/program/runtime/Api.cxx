// The CUDA runtime's functions, as requests to the worker. The worker writes results through the pointers itself.

WgAt::WgAt(WgSite site, const char *function, const char *types) : site(site), function(function), types(types), outer(currentCall)
{
    currentCall = this;
}

cudaError_t WgAt::pass(cudaError_t status)
{
    currentCall = outer;
    return status;
}

int wgLine(WgSite site)
{
    static thread_local struct { WgSite site; int line; } known[256];
    auto &entry = known[site.line % 256];
    if (entry.site.line != site.line || entry.site.unit != site.unit) {
        entry.site = site;
        WgAt(site, "", "").pass(Call("line", &entry.line));
    }
    return entry.line;
}

int wgRegister(int unit, const volatile void *variable, const char *name) { return cudaError_t(Call("register", unit, variable).text(name)); }
void wgCapture(WgSite site, const volatile void *array) { WgAt(site, "", "").pass(Call("capture", array)); }

void wgUseVariable(WgSite site, const volatile void *variable, bool isWrite)
{
    // The first uses on a line tell what there is to tell, and a loop may make millions.
    static thread_local unsigned char uses[1024];
    if (unsigned char &count = uses[(site.line + site.unit * 397) % 1024]; count < 32)
        ++count, WgAt(site, "", "").pass(Call("useVariable", variable, isWrite));
}

extern "C" void wgAssertFail(const char *condition, const char *file, unsigned, const char *function) noexcept
{
    fprintf(stderr, "%s: %s: Assertion `%s' failed.\n", file, function, condition);
    Call("assert").text(condition)();
    abort();
}

namespace {

struct Configuration {
    WgSite site;
    dim3 grid, block;
    size_t sharedBytes;
    cudaStream_t stream;
};

// The arguments of one launch may make another.
thread_local Configuration configurations[16];
thread_local unsigned configurationCount;

struct Kernel {
    int unit = 0;
    const char *name = "";
};

thread_local Kernel *kernelAskedFor;
unsigned deviceFlags;

// A kernel's host side only takes its parameters' addresses, so it can be called without them to ask its name.
Kernel identify(const void *function)
{
    Kernel kernel;
    kernelAskedFor = &kernel;
    if (function)
        ((void (*)())function)();
    kernelAskedFor = nullptr;
    return kernel;
}

Call launchCall(Kernel kernel, const Configuration &c, void **arguments, bool isCooperative)
{
    return Call("launch", kernel.unit, c.grid.x, c.grid.y, c.grid.z, c.block.x, c.block.y, c.block.z, c.sharedBytes, c.stream, arguments, isCooperative).text(kernel.name);
}

template <class... T> cudaError_t callAbout(const char *operation, const void *function, T... values)
{
    const Kernel kernel = identify(function);
    return Call(operation, kernel.unit, values...).text(kernel.name);
}

template <class T> cudaError_t answer(T *result, T value)
{
    *result = value;
    return cudaSuccess;
}

int attribute(cudaDeviceAttr which)
{
    int value = 0;
    Call("attribute", &value, which, 0)();
    return value;
}

char *sliceOf(cudaPitchedPtr volume, cudaPos at, size_t z) { return (char *)volume.ptr + ((at.z + z) * volume.ysize + at.y) * volume.pitch + at.x; }

} // namespace

void wgConfigure(WgSite site, dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream)
{
    configurations[configurationCount++ % 16] = {site, grid, block, sharedBytes, stream};
}

void wgLaunch(int unit, const char *name, const WgArgument *arguments, int count)
{
    if (kernelAskedFor) {
        *kernelAskedFor = {unit, name};
    } else if (configurationCount == 0) {
        Call("unconfigured").data(takeBacktrace())();
    } else {
        const Configuration &configuration = configurations[--configurationCount % 16];
        WgAt at(configuration.site, "", "");
        Call call = launchCall({unit, name}, configuration, nullptr, false);
        for (const WgArgument *each = arguments; each < arguments + count; ++each)
            call.data(&each->bytes, sizeof(size_t)).data(each->isReference ? &each->value : each->value, each->bytes);
        at.pass(call);
    }
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t sharedBytes, cudaStream_t stream) { return launchCall(identify(kernel), {{}, grid, block, sharedBytes, stream}, arguments, false); }
cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t sharedBytes, cudaStream_t stream) { return launchCall(identify(kernel), {{}, grid, block, sharedBytes, stream}, arguments, true); }
cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute which, int value) { return which == cudaFuncAttributeMaxDynamicSharedMemorySize ? callAbout("allowShared", kernel, value) : cudaSuccess; }
cudaError_t cudaFuncSetCacheConfig(const void *, cudaFuncCache) { return cudaSuccess; }
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int blockSize, size_t sharedBytes) { return callAbout("occupancy", kernel, blocks, blockSize, sharedBytes); }

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *a, const void *kernel)
{
    memset(a, 0, sizeof *a);
    a->binaryVersion = a->ptxVersion = 10 * attribute(cudaDevAttrComputeCapabilityMajor) + attribute(cudaDevAttrComputeCapabilityMinor);
    a->preferredShmemCarveout = -1;
    return callAbout("resources", kernel, &a->numRegs, &a->sharedSizeBytes, &a->localSizeBytes, &a->constSizeBytes, &a->maxThreadsPerBlock, &a->maxDynamicSharedSizeBytes);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *c, const void *kernel, void **arguments)
{
    bool isCooperative = false;
    for (const cudaLaunchAttribute *each = c->attrs; each < c->attrs + c->numAttrs; ++each) {
        if (each->id == cudaLaunchAttributeClusterDimension)
            return Call("unsupported").text("cudaLaunchAttributeClusterDimension");
        isCooperative |= each->id == cudaLaunchAttributeCooperative && each->val.cooperative;
    }
    return launchCall(identify(kernel), {{}, c->gridDim, c->blockDim, c->dynamicSmemBytes, c->stream}, arguments, isCooperative);
}

// Memory
cudaError_t cudaMalloc(void **p, size_t bytes) { return Call("allocate", p, bytes); }
cudaError_t cudaMallocAsync(void **p, size_t bytes, cudaStream_t) { return cudaMalloc(p, bytes); }
cudaError_t cudaMallocPitch(void **p, size_t *pitch, size_t width, size_t height) { return Call("allocatePitched", p, pitch, width, height, 0); }
cudaError_t cudaMallocManaged(void **p, size_t bytes, unsigned) { return Call("allocateManaged", p, bytes); }
cudaError_t cudaMallocHost(void **p, size_t bytes) { return cudaHostAlloc(p, bytes, 0); }
cudaError_t cudaHostGetDevicePointer(void **p, void *host, unsigned) { return Call("devicePointer", p, host); }
cudaError_t cudaHostRegister(void *host, size_t bytes, unsigned) { return Call("pin", host, bytes, false); }
cudaError_t cudaHostUnregister(void *host) { return Call("unpin", host, false); }
cudaError_t cudaFree(void *p) { return Call("free", p); }
cudaError_t cudaFreeAsync(void *p, cudaStream_t) { return cudaFree(p); }
cudaError_t cudaMemGetInfo(size_t *free, size_t *total) { return Call("memory", free, total); }
cudaError_t cudaGetSymbolAddress(void **p, const void *symbol) { return Call("symbol", symbol, p, nullptr); }
cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol) { return Call("symbol", symbol, nullptr, bytes); }

cudaError_t cudaHostAlloc(void **p, size_t bytes, unsigned)
{
    const size_t whole = (bytes + wgPageBytes - 1) / wgPageBytes * wgPageBytes;
    markPinned(*p = whole < bytes || posix_memalign(p, wgPageBytes, whole) ? nullptr : *p, true, bytes);
    return Call("pin", *p, bytes, true);
}

cudaError_t cudaFreeHost(void *p)
{
    const cudaError_t status = Call("unpin", p, true);
    if (status == cudaSuccess)
        markPinned(p, false), free(p);
    return status;
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *volume, cudaExtent extent)
{
    *volume = {nullptr, 0, extent.width, extent.height};
    return Call("allocatePitched", &volume->ptr, &volume->pitch, extent.width, extent.height, extent.depth);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *a, const void *p)
{
    memset(a, 0, sizeof *a);
    const cudaError_t status = Call("pointerType", &a->type, p);
    a->device = a->type == cudaMemoryTypeUnregistered ? -2 : 0;
    a->devicePointer = a->type == cudaMemoryTypeUnregistered ? nullptr : (void *)p;
    a->hostPointer = a->type == cudaMemoryTypeDevice ? nullptr : (void *)p;
    return status;
}

// Copies. Every stream's work is done in the order in which it is issued.
cudaError_t cudaMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width, size_t height, cudaMemcpyKind kind) { return Call("copy", to, toPitch, from, fromPitch, width, height, kind); }
cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) { return Call("copy", to, toPitch, from, fromPitch, width, height, kind, true, stream); }
cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) { return cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind); }
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) { return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream); }
cudaError_t cudaMemcpyPeer(void *to, int, const void *from, int, size_t bytes) { return cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice); }
cudaError_t cudaMemcpyPeerAsync(void *to, int, const void *from, int, size_t bytes, cudaStream_t stream) { return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream); }
cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset, cudaMemcpyKind kind) { return Call("copySymbol", symbol, from, bytes, offset, kind, true); }
cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) { return Call("copySymbol", symbol, to, bytes, offset, kind, false); }
cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset, cudaMemcpyKind kind, cudaStream_t) { return cudaMemcpyToSymbol(symbol, from, bytes, offset, kind); }
cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind, cudaStream_t) { return cudaMemcpyFromSymbol(to, symbol, bytes, offset, kind); }
cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height) { return Call("fill", to, pitch, value, width, height); }
cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height, cudaStream_t) { return cudaMemset2D(to, pitch, value, width, height); }
cudaError_t cudaMemset(void *to, int value, size_t bytes) { return cudaMemset2D(to, bytes, value, bytes, 1); }
cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t) { return cudaMemset(to, value, bytes); }

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *p)
{
    cudaError_t status = cudaSuccess;
    for (size_t z = 0; z < p->extent.depth && !status; ++z)
        status = cudaMemcpy2D(sliceOf(p->dstPtr, p->dstPos, z), p->dstPtr.pitch, sliceOf(p->srcPtr, p->srcPos, z), p->srcPtr.pitch, p->extent.width, p->extent.height, p->kind);
    return status;
}

cudaError_t cudaMemset3D(cudaPitchedPtr volume, int value, cudaExtent extent)
{
    cudaError_t status = cudaSuccess;
    for (size_t z = 0; z < extent.depth && !status; ++z)
        status = cudaMemset2D(sliceOf(volume, {}, z), volume.pitch, value, extent.width, extent.height);
    return status;
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *p, cudaStream_t) { return cudaMemcpy3D(p); }
cudaError_t cudaMemset3DAsync(cudaPitchedPtr volume, int value, cudaExtent extent, cudaStream_t) { return cudaMemset3D(volume, value, extent); }

// Streams and events
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) { return Call("create", stream, 0, flags); }
cudaError_t cudaStreamCreate(cudaStream_t *stream) { return cudaStreamCreateWithFlags(stream, 0); }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int) { return cudaStreamCreateWithFlags(stream, flags); }
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) { return Call("flags", stream, flags); }
cudaError_t cudaStreamGetPriority(cudaStream_t, int *priority) { return answer(priority, 0); }
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return Call("destroy", stream); }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return Call("wait", stream); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) { return Call("order", stream, event); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) { return Call("create", event, !(flags & cudaEventDisableTiming)); }
cudaError_t cudaEventCreate(cudaEvent_t *event) { return cudaEventCreateWithFlags(event, 0); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return Call("destroy", event); }
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { return Call("record", event, stream); }
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned) { return cudaEventRecord(event, stream); }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return Call("wait", event); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) { return Call("elapsed", milliseconds, start, end); }

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data, unsigned)
{
    callback(stream, cudaStreamSynchronize(stream), data);
    return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data)
{
    const cudaError_t status = cudaStreamSynchronize(stream);
    if (status == cudaSuccess)
        function(data);
    return status;
}

// The device. A program sees the one that the run chose, as device 0.
cudaError_t cudaDeviceSynchronize() { return cudaStreamSynchronize(nullptr); }
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaDeviceReset() { return Call("reset"); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
cudaError_t cudaGetLastError() { return Call("lastError", true); }
cudaError_t cudaPeekAtLastError() { return Call("lastError", false); }
cudaError_t cudaSetDevice(int device) { return Call("device", device, nullptr); }
cudaError_t cudaGetDevice(int *device) { return answer(device, 0); }
cudaError_t cudaChooseDevice(int *device, const WgDeviceProp *) { return answer(device, 0); }
cudaError_t cudaGetDeviceCount(int *count) { return answer(count, 1); }
cudaError_t cudaDeviceCanAccessPeer(int *can, int, int) { return answer(can, 0); }
cudaError_t cudaRuntimeGetVersion(int *version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaDriverGetVersion(int *version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr which, int device) { return Call("attribute", value, which, device); }
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) { return Call("limit", limit, value, nullptr); }
cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) { return Call("limit", limit, 0, value); }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) { return cudaSuccess; }
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config) { return answer(config, cudaFuncCachePreferNone); }
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return cudaSuccess; }
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config) { return answer(config, cudaSharedMemBankSizeFourByte); }
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache) { return cudaSuccess; }
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) { return cudaDeviceSetLimit(limit, value); }
cudaError_t cudaSetDeviceFlags(unsigned flags) { return answer(&deviceFlags, flags); }
cudaError_t cudaGetDeviceFlags(unsigned *flags) { return answer(flags, deviceFlags | cudaDeviceMapHost); }
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) { return cudaSetDevice(peer == 0 ? 1 : peer); }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    int unused;
    return answer(least ? least : &unused, 0), answer(greatest ? greatest : &unused, 0);
}

cudaError_t cudaGetDeviceProperties(WgDeviceProp *p, int device)
{
    memset((void *)p, 0, sizeof *p);
    if (const cudaError_t status = Call("device", device, p->name))
        return status;
    Call("memory", nullptr, &p->totalGlobalMem)();
#define WG_GET(member, name) p->member = attribute(cudaDevAttr##name)
    WG_GET(major, ComputeCapabilityMajor), WG_GET(minor, ComputeCapabilityMinor), WG_GET(warpSize, WarpSize);
    WG_GET(multiProcessorCount, MultiProcessorCount), WG_GET(maxThreadsPerBlock, MaxThreadsPerBlock);
    WG_GET(maxThreadsDim[0], MaxBlockDimX), WG_GET(maxThreadsDim[1], MaxBlockDimY), WG_GET(maxThreadsDim[2], MaxBlockDimZ);
    WG_GET(maxGridSize[0], MaxGridDimX), WG_GET(maxGridSize[1], MaxGridDimY), WG_GET(maxGridSize[2], MaxGridDimZ);
    WG_GET(sharedMemPerBlock, MaxSharedMemoryPerBlock), WG_GET(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin);
    WG_GET(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor), WG_GET(totalConstMem, TotalConstantMemory);
    WG_GET(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock), WG_GET(regsPerBlock, MaxRegistersPerBlock);
    WG_GET(regsPerMultiprocessor, MaxRegistersPerMultiprocessor), WG_GET(memPitch, MaxPitch);
    WG_GET(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor), WG_GET(l2CacheSize, L2CacheSize);
    WG_GET(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor), WG_GET(textureAlignment, TextureAlignment);
    WG_GET(clockRate, ClockRate), WG_GET(memoryClockRate, MemoryClockRate), WG_GET(memoryBusWidth, GlobalMemoryBusWidth);
    WG_GET(deviceOverlap, GpuOverlap), WG_GET(asyncEngineCount, AsyncEngineCount), WG_GET(computeMode, ComputeMode);
    WG_GET(kernelExecTimeoutEnabled, KernelExecTimeout), WG_GET(integrated, Integrated), WG_GET(ECCEnabled, EccEnabled);
    WG_GET(canMapHostMemory, CanMapHostMemory), WG_GET(concurrentKernels, ConcurrentKernels);
    WG_GET(unifiedAddressing, UnifiedAddressing), WG_GET(managedMemory, ManagedMemory), WG_GET(tccDriver, TccDriver);
    WG_GET(concurrentManagedAccess, ConcurrentManagedAccess), WG_GET(cooperativeLaunch, CooperativeLaunch);
    WG_GET(pciBusID, PciBusId), WG_GET(pciDeviceID, PciDeviceId), WG_GET(pciDomainID, PciDomainId);
    WG_GET(streamPrioritiesSupported, StreamPrioritiesSupported), WG_GET(computePreemptionSupported, ComputePreemptionSupported);
    WG_GET(globalL1CacheSupported, GlobalL1CacheSupported), WG_GET(localL1CacheSupported, LocalL1CacheSupported);
    WG_GET(maxTexture1D, MaxTexture1DWidth), WG_GET(maxTexture2D[0], MaxTexture2DWidth), WG_GET(maxTexture2D[1], MaxTexture2DHeight);
    WG_GET(maxTexture3D[0], MaxTexture3DWidth), WG_GET(maxTexture3D[1], MaxTexture3DHeight), WG_GET(maxTexture3D[2], MaxTexture3DDepth);
    WG_GET(texturePitchAlignment, TexturePitchAlignment), WG_GET(surfaceAlignment, SurfaceAlignment);
    WG_GET(memoryPoolsSupported, MemoryPoolsSupported), WG_GET(persistingL2CacheMaxSize, MaxPersistingL2CacheSize);
    return cudaSuccess;
}

// Programs print these words, so they are CUDA's own.
#define WG_ERRORS(X) \
    X(cudaSuccess, "no error") \
    X(cudaErrorInvalidValue, "invalid argument") \
    X(cudaErrorMemoryAllocation, "out of memory") \
    X(cudaErrorInitializationError, "initialization error") \
    X(cudaErrorInvalidConfiguration, "invalid configuration argument") \
    X(cudaErrorInvalidPitchValue, "invalid pitch argument") \
    X(cudaErrorInvalidSymbol, "invalid device symbol") \
    X(cudaErrorInvalidHostPointer, "invalid host pointer") \
    X(cudaErrorInvalidDevicePointer, "invalid device pointer") \
    X(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy") \
    X(cudaErrorInsufficientDriver, "CUDA driver version is insufficient for CUDA runtime version") \
    X(cudaErrorMissingConfiguration, "__global__ function call is not configured") \
    X(cudaErrorInvalidDeviceFunction, "invalid device function") \
    X(cudaErrorNoDevice, "no CUDA-capable device is detected") \
    X(cudaErrorInvalidDevice, "invalid device ordinal") \
    X(cudaErrorInvalidResourceHandle, "invalid resource handle") \
    X(cudaErrorNotReady, "device not ready") \
    X(cudaErrorIllegalAddress, "an illegal memory access was encountered") \
    X(cudaErrorLaunchOutOfResources, "too many resources requested for launch") \
    X(cudaErrorLaunchTimeout, "the launch timed out and was terminated") \
    X(cudaErrorNoKernelImageForDevice, "no kernel image is available for execution on the device") \
    X(cudaErrorPeerAccessAlreadyEnabled, "peer access is already enabled") \
    X(cudaErrorAssert, "device-side assert triggered") \
    X(cudaErrorHostMemoryAlreadyRegistered, "part or all of the requested memory range is already mapped") \
    X(cudaErrorHostMemoryNotRegistered, "pointer does not correspond to a registered memory region") \
    X(cudaErrorIllegalInstruction, "an illegal instruction was encountered") \
    X(cudaErrorMisalignedAddress, "misaligned address") \
    X(cudaErrorLaunchFailure, "unspecified launch failure") \
    X(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch") \
    X(cudaErrorNotSupported, "operation not supported") \
    X(cudaErrorUnknown, "unknown error")
#define WG_NAME(code, words) status == code ? #code :
#define WG_WORDS(code, words) status == code ? words :

const char *cudaGetErrorName(cudaError_t status) { return WG_ERRORS(WG_NAME) "unrecognized error code"; }
const char *cudaGetErrorString(cudaError_t status) { return WG_ERRORS(WG_WORDS) "unrecognized error code"; }
