#include "core/gpu/Cards.h"

#include "core/base/Phrase.h"
#include "core/gpu/Attribute.h"
#include "core/gpu/Driver.h"

namespace wg::gpu {

int cardCount()
{
    int count = 0;
    driver().check(driver().deviceGetCount(&count), phrase("The GPU could not be counted"));
    return count;
}

device::Properties cardProperties(int ordinal)
{
    const Driver &api = driver();
    int card = 0;
    char name[256] = {};
    char busId[32] = {};
    size_t memoryBytes = 0;
    api.check(api.deviceGet(&card, ordinal), phrase("The GPU could not be found"));
    api.check(api.deviceGetName(name, sizeof name - 1, card), phrase("The GPU could not give its name"));
    api.check(api.deviceTotalMem(&memoryBytes, card), phrase("The GPU could not give its memory size"));
    api.deviceGetPciBusId(busId, sizeof busId - 1, card);

    std::map<int, int> attributes;
    for (int id = 1, value = 0; id <= attribute::Last; ++id) {
        if (api.deviceGetAttribute(&value, id, card) == result::Success)
            attributes[id] = value;
    }
    const auto get = [&](int id) { return uint32_t(attributes[id]); };
    const auto extent = [&](int id) { return Dim3{get(id), get(id + 1), get(id + 2)}; };

    using namespace attribute;
    return {
        .name = name,
        .isGpu = true,
        .capability = int(10 * get(CapabilityMajor) + get(CapabilityMinor)),
        .multiprocessors = int(get(Multiprocessors)),
        .memoryBytes = memoryBytes,
        .maxThreadsPerBlock = get(MaxThreadsPerBlock),
        .maxBlock = extent(MaxBlock),
        .maxGrid = extent(MaxGrid),
        .sharedBytesPerBlock = get(SharedBytesPerBlock),
        .sharedBytesPerBlockOptIn = std::max(get(SharedBytesPerBlockOptIn), get(SharedBytesPerBlock)),
        .constantBytes = get(ConstantBytes),
        .threadsPerMultiprocessor = get(ThreadsPerMultiprocessor),
        .blocksPerMultiprocessor = get(BlocksPerMultiprocessor),
        .registersPerMultiprocessor = get(RegistersPerMultiprocessor),
        .registersPerBlock = get(RegistersPerBlock),
        .sharedBytesPerMultiprocessor = get(SharedBytesPerMultiprocessor),
        .reservedSharedBytesPerBlock = get(ReservedSharedBytesPerBlock),
        // Two transfers a cycle.
        .peakBytesPerSecond = 2e3 * get(MemoryClockKilohertz) * get(MemoryBusBits) / 8,
        .hasWatchdog = get(KernelExecTimeout) != 0,
        .driverVersion = api.version,
        .pciBusId = busId,
        .attributes = attributes,
    };
}

} // namespace wg::gpu
