#include "core/run/engine/Workbench.h"

#include "core/base/Phrase.h"
#include "core/cpu/CpuDevice.h"
#include "core/gpu/Cards.h"
#include "core/gpu/GpuDevice.h"

#include <charconv>

namespace wg::run {
namespace {

int gpuOrdinal(const std::string &device)
{
    if (device == "gpu" || device == "auto")
        return 0;
    int ordinal = -1;
    const char *end = device.data() + device.size();
    if (!device.starts_with("gpu:") || std::from_chars(device.data() + 4, end, ordinal).ptr != end || ordinal < 0)
        throw Error(phrase("There is no device called '{}': choose auto, cpu, gpu or gpu:N.", device));
    return ordinal;
}

DeviceChoice chooseGpu(int ordinal)
{
    if (const int count = gpu::cardCount(); ordinal >= count)
        throw Error(count == 1
                        ? phrase("There is no gpu:{}: this machine has 1 GPU, numbered from 0.", ordinal)
                        : phrase("There is no gpu:{}: this machine has {} GPUs, numbered from 0.", ordinal, count));
    const device::Properties card = gpu::cardProperties(ordinal);
    return {ordinal, {.device = card, .architecture = architectureFor(card), .output = compile::Output::Cubin}};
}

DeviceChoice chooseDevice(const std::string &device)
{
    DeviceChoice cpu{.target = {.device = cpuDeviceProperties()}};
    if (device == "cpu" || (device == "auto" && !gpu::isDriverInstalled()))
        return cpu;
    if (device != "auto")
        return chooseGpu(gpuOrdinal(device));
    compile::compilerInfo(); // No NVRTC is no reason to pass over the GPU.
    try {
        return chooseGpu(0);
    } catch (const Error &error) {
        cpu.note = error.what();
        return cpu;
    }
}

} // namespace

Workbench::Workbench() = default;
Workbench::~Workbench() = default;

const DeviceChoice &Workbench::choose(const std::string &device)
{
    const auto known = m_choices.find(device);
    return (known != m_choices.end() ? known : m_choices.emplace(device, chooseDevice(device)).first)->second;
}

Target Workbench::targetToDescribe(const Request &request)
{
    Target target = choose(request.device).target;
    target.output = compile::Output::Cubin;
    if (request.architecture != 0)
        target.architecture = request.architecture;
    return target;
}

gpu::GpuDevice &Workbench::gpu(int ordinal)
{
    if (!m_gpu || m_gpuOrdinal != ordinal) {
        m_gpu.reset();
        m_gpu = std::make_unique<gpu::GpuDevice>(ordinal);
        m_gpuOrdinal = ordinal;
    }
    return *m_gpu;
}

bool Workbench::isSpent() const
{
    return m_isSpent || (m_gpu && m_gpu->isRuined());
}

device::Properties cpuDeviceProperties()
{
    return cpu::CpuDevice(os::availableMemory()).properties();
}

int architectureFor(const device::Properties &card)
{
    const compile::CompilerInfo &nvrtc = compile::compilerInfo();
    if (card.driverVersion < nvrtc.major * 1000)
        throw Error(gpu::oldDriverMessage(card.driverVersion, nvrtc.major));
    // A card runs the code of earlier members of its own generation.
    int best = 0;
    for (const int architecture : nvrtc.architectures) {
        if (architecture / 10 == card.capability / 10 && architecture <= card.capability)
            best = std::max(best, architecture);
    }
    if (best == 0)
        throw Error(phrase(
            "NVRTC {}.{} cannot compile for the {} (compute capability {}.{}): install {}, or use the CPU device.",
            nvrtc.major, nvrtc.minor, card.name, card.capability / 10, card.capability % 10,
            card.capability < 75 ? "NVRTC 12.9" : phrase("a newer CUDA Toolkit")));
    return best;
}

} // namespace wg::run
