#include "core/run/Devices.h"

#include "core/gpu/Attribute.h"

#include <fmt/core.h>

namespace wg::run {
namespace {

using namespace gpu::attribute;

class FactList
{
public:
    explicit FactList(const device::Properties &device) : m_device(device) {}

    void group(const char *name) { m_group = name; }
    void add(const char *name, std::string value, const char *meaning)
    {
        m_facts.push_back({m_group, name, std::move(value), meaning});
    }
    void add(const char *name, uint64_t value, const char *meaning) { add(name, std::to_string(value), meaning); }
    void add(const char *name, Dim3 value, const char *meaning)
    {
        add(name, fmt::format("{} × {} × {}", value.x, value.y, value.z), meaning);
    }
    void flag(const char *name, int attribute, const char *meaning)
    {
        add(name, get(attribute) ? "Yes" : "No", meaning);
    }
    void extent(const char *name, int attribute, int axes, const char *meaning)
    {
        std::string text = std::to_string(get(attribute));
        for (int axis = 1; axis < axes; ++axis)
            text += fmt::format(" × {}", get(attribute + axis));
        add(name, text, meaning);
    }

    uint32_t get(int attribute) const
    {
        const auto found = m_device.attributes.find(attribute);
        return found == m_device.attributes.end() ? 0 : uint32_t(found->second);
    }
    std::vector<DeviceFact> take() { return std::move(m_facts); }

private:
    const device::Properties &m_device;
    const char *m_group = "";
    std::vector<DeviceFact> m_facts;
};

void describeProcessor(FactList &facts, const device::Properties &device)
{
    facts.group("Device");
    facts.add("Name", device.name,
              device.isGpu ? "The card, as its driver names it."
                           : "Executes the GPU's code on this machine's processor. Its times say nothing of a GPU's.");
    facts.add("Compute capability", fmt::format("{}.{}", device.capability / 10, device.capability % 10),
              "The generation of the hardware, which decides its features and limits.");
    if (!device.isGpu)
        return facts.add("Cores", device.multiprocessors, "Blocks are spread over them.");
    facts.add("Driver's CUDA version",
              fmt::format("{}.{}", device.driverVersion / 1000, device.driverVersion % 1000 / 10),
              "The newest CUDA that the installed driver supports.");
    facts.add("Multiprocessors", device.multiprocessors,
              "A block runs on one of them, so a grid needs at least this many blocks to use the whole card.");
    facts.add("CUDA cores", cudaCores(device), "Each can finish one float operation a cycle.");
    facts.add("Highest clock", fmt::format("{} MHz", facts.get(ClockKilohertz) / 1000), "Cycles a second under load.");
    facts.add("PCI address", device.pciBusId, "Domain, bus and device: it tells equal cards apart.");
}

void describeMemory(FactList &facts, const device::Properties &device)
{
    facts.group("Memory");
    facts.add("Global memory", formatBytes(device.memoryBytes), "All buffers together must fit in it.");
    facts.add("Constant memory", formatBytes(device.constantBytes), "The room for all __constant__ variables.");
    if (!device.isGpu)
        return;
    facts.add("Memory clock", fmt::format("{} MHz", facts.get(MemoryClockKilohertz) / 1000),
              "Data moves twice a cycle.");
    facts.add("Memory bus", fmt::format("{} bits", facts.get(MemoryBusBits)), "How much moves at once.");
    facts.add("Peak bandwidth", fmt::format("{:.0f} GB/s", device.peakBytesPerSecond / 1e9),
              "No kernel reads and writes global memory faster, unless its data is in a cache.");
    facts.add("L2 cache", formatBytes(facts.get(L2Bytes)), "Data that fits here is much quicker to read again.");
    facts.add("Largest pitch", facts.get(MaxPitch), "The most bytes from row to row in a 2D copy.");
    facts.flag("Error correction", EccEnabled, "Whether flipped bits in memory are mended.");
}

void describeLimits(FactList &facts, const device::Properties &device)
{
    facts.group("Launch limits");
    facts.add("Warp size", 32, "Threads that execute together. Make a block's size a multiple of it.");
    facts.add("Threads per block", device.maxThreadsPerBlock, "A block's x × y × z may not exceed it.");
    facts.add("Largest block", device.maxBlock, "The limit on each dimension of a block by itself.");
    facts.add("Largest grid", device.maxGrid, "The limit on each dimension of a grid, in blocks.");
    facts.add("Shared memory per block", formatBytes(device.sharedBytesPerBlock),
              "The room for __shared__ arrays of fixed size.");
    facts.add("Shared memory per block, at most", formatBytes(device.sharedBytesPerBlockOptIn),
              "With dynamic shared memory. Warpglass opts into it for you.");
    if (!device.isGpu)
        return;
    facts.add("Registers per block", device.registersPerBlock,
              "A kernel with many registers per thread needs smaller blocks.");
    facts.flag("Time limit on kernels", KernelExecTimeout,
               "If the card drives a display, the system ends a launch that takes more than a few seconds.");

    facts.group("Each multiprocessor");
    facts.add("Threads", device.threadsPerMultiprocessor, "How many it holds at once. Occupancy is the share in use.");
    facts.add("Blocks", device.blocksPerMultiprocessor, "With very small blocks, this keeps it from filling up.");
    facts.add("Registers", device.registersPerMultiprocessor, "Divided among all the threads that it holds.");
    facts.add("Shared memory", formatBytes(device.sharedBytesPerMultiprocessor),
              "Divided among all the blocks that it holds.");
}

void describeFeatures(FactList &facts)
{
    constexpr const char *modes[] = {"Default", "Exclusive", "Prohibited", "Exclusive to one process"};
    facts.group("Features");
    facts.add("Copy engines", facts.get(CopyEngines), "How many copies can go on while a kernel runs.");
    facts.flag("Concurrent kernels", ConcurrentKernels, "Whether kernels of different streams can run at once.");
    facts.flag("Integrated", Integrated, "Whether the GPU uses the host's memory in place of its own.");
    facts.flag("Mapped host memory", CanMapHostMemory, "Whether kernels can reach pinned host memory directly.");
    facts.flag("Unified addressing", UnifiedAddressing, "Whether host and device pointers share one address space.");
    facts.flag("Managed memory", ManagedMemory, "Whether cudaMallocManaged works.");
    facts.flag("Compute preemption", ComputePreemption, "Whether a running kernel can be paused for other work.");
    facts.flag("Cooperative launch", CooperativeLaunch, "Whether a whole grid can wait at one barrier.");
    facts.flag("Cooperative launch over cards", CooperativeMultiDeviceLaunch, "The same, across several GPUs.");
    facts.flag("TCC driver", TccDriver, "On Windows, whether the card computes only and drives no display.");
    facts.add("Compute mode", modes[facts.get(ComputeMode) % 4], "By default, several programs can share the card.");

    facts.group("Textures");
    facts.extent("Largest 1D texture", MaxTexture1D, 1, "In elements.");
    facts.extent("Largest 2D texture", MaxTexture2D, 2, "Width × height.");
    facts.extent("Largest 3D texture", MaxTexture3D, 3, "Width × height × depth.");
    facts.extent("Largest layered 1D texture", MaxTexture1DLayered, 2, "Width × layers.");
    facts.extent("Largest layered 2D texture", MaxTexture2DLayered, 3, "Width × height × layers.");
    facts.add("Texture alignment", formatBytes(facts.get(TextureAlignment)),
              "A texture's memory starts at a multiple of it.");
    facts.add("Surface alignment", formatBytes(facts.get(SurfaceAlignment)),
              "A surface's memory starts at a multiple of it.");
}

} // namespace

int cudaCores(const device::Properties &card)
{
    return card.multiprocessors *
           (card.capability == 60 || (card.capability >= 70 && card.capability <= 80) ? 64 : 128);
}

std::vector<DeviceFact> describe(const device::Properties &device)
{
    FactList facts(device);
    describeProcessor(facts, device);
    describeMemory(facts, device);
    describeLimits(facts, device);
    if (device.isGpu)
        describeFeatures(facts);
    return facts.take();
}

double Bandwidth::gigabytesPerSecond() const
{
    return time.median > 0 ? (direction == Direction::WithinDevice ? 2 : 1) * double(bytes) / time.median / 1e6 : 0;
}

std::string Bandwidth::name() const
{
    if (direction == Direction::WithinDevice)
        return "Within the device";
    return fmt::format("{}, {}", direction == Direction::ToDevice ? "Host to device" : "Device to host",
                       isPinned ? "pinned" : "pageable");
}

} // namespace wg::run
