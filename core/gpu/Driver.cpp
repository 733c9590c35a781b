#include "core/gpu/Driver.h"

#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"
#include "core/os/Process.h"

#include <QLibrary>

#include <fmt/core.h>

namespace wg::gpu {
namespace {

constexpr int oldestDriverMajor = 12;

template <class Function>
void resolveInDriver(QLibrary &library, Function *&function, const char *name)
{
    function = reinterpret_cast<Function *>(library.resolve(name));
    if (!function)
        throw Error(phrase("The NVIDIA driver has no {}: reinstall the driver, or use the CPU device.", name));
}

void resolveDriver(QLibrary &library, Driver &api)
{
    const auto get = [&](auto &function, const char *name) { resolveInDriver(library, function, name); };
    get(api.init, "cuInit");
    get(api.getErrorString, "cuGetErrorString");
    get(api.deviceGetCount, "cuDeviceGetCount");
    get(api.deviceGet, "cuDeviceGet");
    get(api.deviceGetName, "cuDeviceGetName");
    get(api.deviceGetPciBusId, "cuDeviceGetPCIBusId");
    get(api.deviceGetAttribute, "cuDeviceGetAttribute");
    get(api.deviceTotalMem, "cuDeviceTotalMem_v2");
    get(api.devicePrimaryCtxRetain, "cuDevicePrimaryCtxRetain");
    get(api.devicePrimaryCtxRelease, "cuDevicePrimaryCtxRelease_v2");
    get(api.ctxSetCurrent, "cuCtxSetCurrent");
    get(api.ctxSynchronize, "cuCtxSynchronize");
    get(api.ctxSetLimit, "cuCtxSetLimit");
    get(api.memGetInfo, "cuMemGetInfo_v2");
    get(api.memAlloc, "cuMemAlloc_v2");
    get(api.memFree, "cuMemFree_v2");
    get(api.memAllocHost, "cuMemAllocHost_v2");
    get(api.memFreeHost, "cuMemFreeHost");
    get(api.memcpyHtoD, "cuMemcpyHtoD_v2");
    get(api.memcpyDtoH, "cuMemcpyDtoH_v2");
    get(api.memcpyDtoD, "cuMemcpyDtoD_v2");
    get(api.memcpyHtoDAsync, "cuMemcpyHtoDAsync_v2");
    get(api.memcpyDtoHAsync, "cuMemcpyDtoHAsync_v2");
    get(api.memsetD8, "cuMemsetD8_v2");
    get(api.moduleLoadData, "cuModuleLoadData");
    get(api.moduleUnload, "cuModuleUnload");
    get(api.moduleGetFunction, "cuModuleGetFunction");
    get(api.moduleGetGlobal, "cuModuleGetGlobal_v2");
    get(api.funcGetAttribute, "cuFuncGetAttribute");
    get(api.funcSetAttribute, "cuFuncSetAttribute");
    get(api.occupancyMaxActiveBlocks, "cuOccupancyMaxActiveBlocksPerMultiprocessor");
    get(api.launchKernel, "cuLaunchKernel");
    get(api.launchCooperativeKernel, "cuLaunchCooperativeKernel");
    get(api.eventCreate, "cuEventCreate");
    get(api.eventDestroy, "cuEventDestroy_v2");
    get(api.eventRecord, "cuEventRecord");
    get(api.eventQuery, "cuEventQuery");
    get(api.eventSynchronize, "cuEventSynchronize");
    get(api.eventElapsedTime, "cuEventElapsedTime");
}

Driver loadDriver()
{
    const std::string noDriver = phrase(
        "No NVIDIA driver was found: install it if this machine has an NVIDIA card, and otherwise use the CPU device.");
    QLibrary library(os::driverLibrary);
    if (!library.load())
        throw Error(noDriver);

    Driver api{};
    resolveInDriver(library, api.driverGetVersion, "cuDriverGetVersion");
    if (api.driverGetVersion(&api.version) == result::StubLibrary)
        throw Error(noDriver);
    if (api.version < oldestDriverMajor * 1000)
        throw Error(oldDriverMessage(api.version, oldestDriverMajor));
    resolveDriver(library, api);

    switch (const int error = api.init(0)) {
    case result::Success: return api;
    case result::NoDevice:
        throw Error(phrase(
            "The NVIDIA driver finds no GPU: check nvidia-smi and CUDA_VISIBLE_DEVICES, or use the CPU device."));
    case result::DriverMismatch:
        throw Error(phrase("The NVIDIA driver was updated while the system was running: restart the machine."));
    default:
        throw Error(phrase("The NVIDIA driver would not start ({}): restart the machine or reinstall the driver.",
                           api.errorText(error)));
    }
}

} // namespace

std::string Driver::errorText(int error) const
{
    const char *text = nullptr;
    return getErrorString(error, &text) == result::Success ? text : phrase("error {}", error);
}

void Driver::check(int error, const std::string &failure) const
{
    if (error != result::Success)
        throw Error(fmt::format("{}: {}.", failure, errorText(error)));
}

const Driver &driver()
{
    static const Driver api = loadDriver();
    return api;
}

bool isDriverInstalled()
{
    return QLibrary(os::driverLibrary).load();
}

std::string oldDriverMessage(int driverVersion, int neededMajor)
{
    return phrase("The NVIDIA driver is too old (it supports CUDA {}.{}, and {}.0 is needed): update the driver, or "
                  "use the CPU device.",
                  driverVersion / 1000, driverVersion % 1000 / 10, neededMajor);
}

Owned makeEvent()
{
    void *event = nullptr;
    driver().check(driver().eventCreate(&event, 0), phrase("The GPU could not make an event"));
    return {event, driver().eventDestroy};
}

Owned allocatePinned(size_t bytes)
{
    void *data = nullptr;
    driver().check(driver().memAllocHost(&data, bytes), phrase("The GPU could not pin host memory"));
    return {data, driver().memFreeHost};
}

} // namespace wg::gpu
