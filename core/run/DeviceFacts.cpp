#include "core/run/Devices.h"

#include "core/base/Phrase.h"
#include "core/gpu/Attribute.h"

#include <fmt/core.h>

namespace wg::run {
namespace {

using namespace gpu::attribute;

class FactList
{
public:
    explicit FactList(const device::Properties &device) : m_device(device) {}

    void group(const std::string &name) { m_group = name; }
    void add(const std::string &name, std::string value, const std::string &meaning)
    {
        m_facts.push_back({m_group, name, std::move(value), meaning});
    }
    void add(const std::string &name, uint64_t value, const std::string &meaning)
    {
        add(name, std::to_string(value), meaning);
    }
    void add(const std::string &name, Dim3 value, const std::string &meaning)
    {
        add(name, fmt::format("{} × {} × {}", value.x, value.y, value.z), meaning);
    }
    void flag(const std::string &name, int attribute, const std::string &meaning)
    {
        add(name, get(attribute) ? phrase("Yes") : phrase("No"), meaning);
    }
    void extent(const std::string &name, int attribute, int axes, const std::string &meaning)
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
    std::string m_group;
    std::vector<DeviceFact> m_facts;
};

void describeProcessor(FactList &facts, const device::Properties &device)
{
    facts.group(phrase("Device"));
    facts.add(phrase("Name"), device.name,
              device.isGpu
                  ? phrase("The card, as its driver names it.")
                  : phrase("Executes the GPU's code on this machine's processor. Its times say nothing of a GPU's."));
    facts.add(phrase("Compute capability"), fmt::format("{}.{}", device.capability / 10, device.capability % 10),
              phrase("The generation of the hardware, which decides its features and limits."));
    if (!device.isGpu)
        return facts.add(phrase("Cores"), device.multiprocessors, phrase("Blocks are spread over them."));
    facts.add(phrase("Driver's CUDA version"),
              fmt::format("{}.{}", device.driverVersion / 1000, device.driverVersion % 1000 / 10),
              phrase("The newest CUDA that the installed driver supports."));
    facts.add(phrase("Multiprocessors"), device.multiprocessors,
              phrase("A block runs on one of them, so a grid needs at least this many blocks to use the whole card."));
    facts.add(phrase("CUDA cores"), cudaCores(device), phrase("Each can finish one float operation a cycle."));
    facts.add(phrase("Highest clock"), fmt::format("{} MHz", facts.get(ClockKilohertz) / 1000),
              phrase("Cycles a second under load."));
    facts.add(phrase("PCI address"), device.pciBusId, phrase("Domain, bus and device: it tells equal cards apart."));
}

void describeMemory(FactList &facts, const device::Properties &device)
{
    facts.group(phrase("Memory"));
    facts.add(phrase("Global memory"), formatBytes(device.memoryBytes), phrase("All buffers together must fit in it."));
    facts.add(phrase("Constant memory"), formatBytes(device.constantBytes),
              phrase("The room for all __constant__ variables."));
    if (!device.isGpu)
        return;
    facts.add(phrase("Memory clock"), fmt::format("{} MHz", facts.get(MemoryClockKilohertz) / 1000),
              phrase("Data moves twice a cycle."));
    facts.add(phrase("Memory bus"), phrase("{} bits", facts.get(MemoryBusBits)), phrase("How much moves at once."));
    facts.add(phrase("Peak bandwidth"), fmt::format("{:.0f} GB/s", device.peakBytesPerSecond / 1e9),
              phrase("No kernel reads and writes global memory faster, unless its data is in a cache."));
    facts.add(phrase("L2 cache"), formatBytes(facts.get(L2Bytes)),
              phrase("Data that fits here is much quicker to read again."));
    facts.add(phrase("Largest pitch"), facts.get(MaxPitch), phrase("The most bytes from row to row in a 2D copy."));
    facts.flag(phrase("Error correction"), EccEnabled, phrase("Whether flipped bits in memory are mended."));
}

void describeLimits(FactList &facts, const device::Properties &device)
{
    facts.group(phrase("Launch limits"));
    facts.add(phrase("Warp size"), 32, phrase("Threads that execute together. Make a block's size a multiple of it."));
    facts.add(phrase("Threads per block"), device.maxThreadsPerBlock, phrase("A block's x × y × z may not exceed it."));
    facts.add(phrase("Largest block"), device.maxBlock, phrase("The limit on each dimension of a block by itself."));
    facts.add(phrase("Largest grid"), device.maxGrid, phrase("The limit on each dimension of a grid, in blocks."));
    facts.add(phrase("Shared memory per block"), formatBytes(device.sharedBytesPerBlock),
              phrase("The room for __shared__ arrays of fixed size."));
    facts.add(phrase("Shared memory per block, at most"), formatBytes(device.sharedBytesPerBlockOptIn),
              phrase("With dynamic shared memory. Warpglass opts into it for you."));
    if (!device.isGpu)
        return;
    facts.add(phrase("Registers per block"), device.registersPerBlock,
              phrase("A kernel with many registers per thread needs smaller blocks."));
    facts.flag(phrase("Time limit on kernels"), KernelExecTimeout,
               phrase("If the card drives a display, the system ends a launch that takes more than a few seconds."));

    facts.group(phrase("Each multiprocessor"));
    facts.add(phrase("Threads"), device.threadsPerMultiprocessor,
              phrase("How many it holds at once. Occupancy is the share in use."));
    facts.add(phrase("Blocks"), device.blocksPerMultiprocessor,
              phrase("With very small blocks, this keeps it from filling up."));
    facts.add(phrase("Registers"), device.registersPerMultiprocessor,
              phrase("Divided among all the threads that it holds."));
    facts.add(phrase("Shared memory"), formatBytes(device.sharedBytesPerMultiprocessor),
              phrase("Divided among all the blocks that it holds."));
}

void describeFeatures(FactList &facts)
{
    const std::string modes[] = {phrase("Default"), phrase("Exclusive"), phrase("Prohibited"),
                                 phrase("Exclusive to one process")};
    facts.group(phrase("Features"));
    facts.add(phrase("Copy engines"), facts.get(CopyEngines), phrase("How many copies can go on while a kernel runs."));
    facts.flag(phrase("Concurrent kernels"), ConcurrentKernels,
               phrase("Whether kernels of different streams can run at once."));
    facts.flag(phrase("Integrated"), Integrated, phrase("Whether the GPU uses the host's memory in place of its own."));
    facts.flag(phrase("Mapped host memory"), CanMapHostMemory,
               phrase("Whether kernels can reach pinned host memory directly."));
    facts.flag(phrase("Unified addressing"), UnifiedAddressing,
               phrase("Whether host and device pointers share one address space."));
    facts.flag(phrase("Managed memory"), ManagedMemory, phrase("Whether cudaMallocManaged works."));
    facts.flag(phrase("Compute preemption"), ComputePreemption,
               phrase("Whether a running kernel can be paused for other work."));
    facts.flag(phrase("Cooperative launch"), CooperativeLaunch,
               phrase("Whether a whole grid can wait at one barrier."));
    facts.flag(phrase("Cooperative launch over cards"), CooperativeMultiDeviceLaunch,
               phrase("The same, across several GPUs."));
    facts.flag(phrase("TCC driver"), TccDriver,
               phrase("On Windows, whether the card computes only and drives no display."));
    facts.add(phrase("Compute mode"), modes[facts.get(ComputeMode) % 4],
              phrase("By default, several programs can share the card."));

    facts.group(phrase("Textures"));
    facts.extent(phrase("Largest 1D texture"), MaxTexture1D, 1, phrase("In elements."));
    facts.extent(phrase("Largest 2D texture"), MaxTexture2D, 2, phrase("Width × height."));
    facts.extent(phrase("Largest 3D texture"), MaxTexture3D, 3, phrase("Width × height × depth."));
    facts.extent(phrase("Largest layered 1D texture"), MaxTexture1DLayered, 2, phrase("Width × layers."));
    facts.extent(phrase("Largest layered 2D texture"), MaxTexture2DLayered, 3, phrase("Width × height × layers."));
    facts.add(phrase("Texture alignment"), formatBytes(facts.get(TextureAlignment)),
              phrase("A texture's memory starts at a multiple of it."));
    facts.add(phrase("Surface alignment"), formatBytes(facts.get(SurfaceAlignment)),
              phrase("A surface's memory starts at a multiple of it."));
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
        return phrase("Within the device");
    if (direction == Direction::ToDevice)
        return isPinned ? phrase("Host to device, pinned") : phrase("Host to device, pageable");
    return isPinned ? phrase("Device to host, pinned") : phrase("Device to host, pageable");
}

} // namespace wg::run
