#pragma once

#include "core/run/Devices.h"
#include "core/run/engine/Build.h"
#include "core/run/engine/InputQueue.h"
#include "core/run/engine/MemoryPool.h"

namespace wg::gpu {
class GpuDevice;
}

namespace wg::run {

/// What Request::device came to.
struct DeviceChoice {
    std::optional<int> gpu; ///< Its ordinal; none for the CPU device.
    Target target;          ///< For an optimised build that the device can load.
    std::string note;       ///< Why "auto" passed over a GPU.
};

/// What a worker keeps from one job to the next. One thread uses it.
class Workbench
{
public:
    Workbench();
    ~Workbench();

    /// Makes no context. Throws Error if there is no such device, or if we cannot compile for it.
    const DeviceChoice &choose(const std::string &device);
    /// For a compile that tells the kernels' resources, and runs nothing. Throws like choose().
    Target targetToDescribe(const Request &request);
    /// Opens it, and closes any other.
    gpu::GpuDevice &gpu(int ordinal);

    /// Something was left behind that only the end of the process clears, so it should do no further job.
    bool isSpent() const;
    void markSpent() { m_isSpent = true; }

    CompileCache compiles;
    MemoryPool pool;
    InputQueue input;

private:
    std::map<std::string, DeviceChoice> m_choices;
    std::unique_ptr<gpu::GpuDevice> m_gpu;
    int m_gpuOrdinal = -1;
    bool m_isSpent = false;
};

device::Properties cpuDeviceProperties();
/// What to compile for. Throws Error if NVRTC cannot make code that this card and its driver can load.
int architectureFor(const device::Properties &card);

} // namespace wg::run
