#include "core/gpu/Monitor.h"

#include "core/base/Phrase.h"
#include "core/os/Process.h"

#include <QLibrary>

namespace wg::gpu {
namespace {

/// Calls an NVML function by name, and says whether it succeeded.
template <class... Arguments>
bool askNvml(const char *name, Arguments... arguments)
{
    const auto function = reinterpret_cast<int (*)(Arguments...)>(QLibrary::resolve(os::monitorLibrary, name));
    return function && function(arguments...) == 0;
}

template <class... Arguments>
std::optional<uint32_t> nvmlNumber(const char *name, Arguments... arguments)
{
    unsigned value = 0;
    return askNvml(name, arguments..., &value) ? std::optional(value) : std::nullopt;
}

} // namespace

LiveFigures liveFigures(const std::string &pciBusId)
{
    static const bool isStarted = askNvml("nvmlInit_v2");
    void *card = nullptr;
    if (!isStarted)
        return {.problem = phrase("Live figures need NVML, which comes with the NVIDIA driver and was not found.")};
    if (!askNvml("nvmlDeviceGetHandleByPciBusId_v2", pciBusId.c_str(), &card))
        return {.problem = phrase("NVML does not know this GPU.")};

    enum : int { MultiprocessorClock = 1, MemoryClock = 2, CoreSensor = 0 };
    LiveFigures figures{
        .clockMegahertz = nvmlNumber("nvmlDeviceGetClockInfo", card, MultiprocessorClock),
        .memoryClockMegahertz = nvmlNumber("nvmlDeviceGetClockInfo", card, MemoryClock),
        .celsius = nvmlNumber("nvmlDeviceGetTemperature", card, CoreSensor),
    };
    if (const auto milliwatts = nvmlNumber("nvmlDeviceGetPowerUsage", card))
        figures.watts = *milliwatts / 1000.0;

    struct {
        unsigned cores, memory;
    } load{};
    if (askNvml("nvmlDeviceGetUtilizationRates", card, &load)) {
        figures.loadPercent = load.cores;
        figures.memoryLoadPercent = load.memory;
    }
    struct {
        uint64_t total, free, used;
    } memory{};
    if (askNvml("nvmlDeviceGetMemoryInfo", card, &memory)) {
        figures.usedBytes = memory.used;
        figures.totalBytes = memory.total;
    }
    return figures;
}

} // namespace wg::gpu
