#include "core/gpu/GpuDevice.h"

#include "core/base/Phrase.h"
#include "core/gpu/Cards.h"
#include "core/gpu/Faults.h"
#include "core/gpu/Staging.h"
#include "core/os/Process.h"

#include <thread>

namespace wg::gpu {
namespace {

using Clock = std::chrono::steady_clock;

/// CUfunction_attribute
enum : int {
    FunctionMaxThreads = 0,
    FunctionSharedBytes = 1,
    FunctionLocalBytes = 3,
    FunctionRegisters = 4,
    FunctionMaxDynamicSharedBytes = 8
};

class GpuModule : public device::Module
{
public:
    GpuModule(const GpuDevice &device, std::string_view image) : m_device(device)
    {
        void *module = nullptr;
        driver().check(driver().moduleLoadData(&module, image.data()),
                       phrase("The GPU could not load the compiled code"));
        m_module = Owned(module, driver().moduleUnload);
    }

    ~GpuModule() override
    {
        // Unloading would wait for the kernel that is still running.
        if (m_device.isRuined())
            std::ignore = m_module.release();
    }

    std::optional<device::Range> variable(const std::string &symbol) override
    {
        uint64_t address = 0;
        size_t bytes = 0;
        if (driver().moduleGetGlobal(&address, &bytes, m_module.get(), symbol.c_str()) != result::Success)
            return std::nullopt;
        return device::Range{address, bytes};
    }

    device::KernelResources resources(const std::string &kernelSymbol) override
    {
        const auto get = [kernel = function(kernelSymbol, 0)](int attribute) {
            int value = 0;
            driver().check(driver().funcGetAttribute(&value, attribute, kernel),
                           phrase("The GPU could not describe the kernel"));
            return uint32_t(value);
        };
        return {int(get(FunctionRegisters)), get(FunctionSharedBytes), get(FunctionLocalBytes),
                get(FunctionMaxThreads)};
    }

    /// Opts into the dynamic shared memory, which a kernel must do to have more than 48 KiB in all.
    Driver::Handle function(const std::string &symbol, uint32_t dynamicSharedBytes)
    {
        Driver::Handle kernel = nullptr;
        driver().check(driver().moduleGetFunction(&kernel, m_module.get(), symbol.c_str()),
                       phrase("The GPU could not find the kernel"));
        if (dynamicSharedBytes > 0)
            driver().funcSetAttribute(kernel, FunctionMaxDynamicSharedBytes, int(dynamicSharedBytes));
        return kernel;
    }

private:
    const GpuDevice &m_device;
    Owned m_module{nullptr, nullptr};
};

int enqueueLaunch(Driver::Handle kernel, const device::Launch &launch, void **arguments)
{
    const auto [grid, block] = std::pair{launch.grid, launch.block};
    if (launch.isCooperative)
        return driver().launchCooperativeKernel(kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                                launch.dynamicSharedBytes, nullptr, arguments);
    return driver().launchKernel(kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z, launch.dynamicSharedBytes,
                                 nullptr, arguments, nullptr);
}

/// NotReady if it gave up. It spins at first, because most kernels end sooner than a sleep would.
int awaitEvent(Driver::Handle event, const device::LaunchControl &control)
{
    using namespace std::chrono_literals;
    const auto start = Clock::now();
    const auto deadline = control.deadline.value_or(start + control.patience);
    int state = result::NotReady;
    while ((state = driver().eventQuery(event)) == result::NotReady) {
        const auto now = Clock::now();
        if (now > deadline || control.stop.stop_requested())
            break;
        if (now - start > 2ms)
            std::this_thread::sleep_for(std::min<Clock::duration>((now - start) / 32, 5ms));
    }
    return state;
}

} // namespace

GpuDevice::GpuDevice(int ordinal) : m_driver(driver()), m_properties(cardProperties(ordinal))
{
    Driver::Handle context = nullptr;
    m_driver.deviceGet(&m_card, ordinal);
    m_driver.check(m_driver.devicePrimaryCtxRetain(&context, m_card), phrase("The GPU could not be opened"));
    m_driver.ctxSetCurrent(context);
    m_start = makeEvent();
    m_end = makeEvent();
}

GpuDevice::~GpuDevice()
{
    if (m_isRuined) {
        std::ignore = std::tuple(m_staging.release(), m_start.release(), m_end.release());
        return;
    }
    m_staging.reset();
    m_start.reset();
    m_end.reset();
    m_driver.devicePrimaryCtxRelease(m_card);
}

bool GpuDevice::setLimit(int limit, uint64_t bytes)
{
    return m_driver.ctxSetLimit(limit, bytes) == result::Success;
}

uint64_t GpuDevice::freeBytes()
{
    size_t free = 0;
    size_t total = 0;
    m_driver.check(m_driver.memGetInfo(&free, &total), phrase("The GPU could not give its free memory"));
    return free;
}

device::Address GpuDevice::allocate(uint64_t bytes, const std::string &name, uint32_t)
{
    uint64_t address = 0;
    const int error = m_driver.memAlloc(&address, std::max<uint64_t>(bytes, 1));
    if (error == result::OutOfMemory)
        throw Error(phrase("{} needs {} bytes, and the GPU has {} bytes free.", name, bytes, freeBytes()));
    m_driver.check(error, phrase("The GPU could not allocate memory"));
    return address;
}

void GpuDevice::release(device::Address address)
{
    if (!m_isRuined)
        m_driver.memFree(address);
}

Staging &GpuDevice::staging()
{
    if (!m_staging)
        m_staging = std::make_unique<Staging>();
    return *m_staging;
}

void GpuDevice::upload(device::Address to, std::span<const std::byte> from)
{
    if (from.size() > Staging::pieceBytes)
        return staging().upload(to, from);
    m_driver.check(m_driver.memcpyHtoD(to, from.data(), from.size()), phrase("The GPU could not receive a buffer"));
    m_driver.check(m_driver.ctxSynchronize(), phrase("The GPU could not receive a buffer"));
}

void GpuDevice::download(std::span<std::byte> to, device::Address from)
{
    if (to.size() > Staging::pieceBytes)
        return staging().download(to, from);
    m_driver.check(m_driver.memcpyDtoH(to.data(), from, to.size()), phrase("The GPU could not send a buffer"));
}

void GpuDevice::copy(device::Address to, device::Address from, uint64_t bytes)
{
    m_driver.check(m_driver.memcpyDtoD(to, from, bytes), phrase("The GPU could not copy a buffer"));
    m_driver.check(m_driver.ctxSynchronize(), phrase("The GPU could not copy a buffer"));
}

void GpuDevice::fill(device::Address to, std::byte value, uint64_t bytes)
{
    m_driver.check(m_driver.memsetD8(to, uint8_t(value), bytes), phrase("The GPU could not fill a buffer"));
    m_driver.check(m_driver.ctxSynchronize(), phrase("The GPU could not fill a buffer"));
}

std::unique_ptr<device::Module> GpuDevice::load(std::string_view image)
{
    return std::make_unique<GpuModule>(*this, image);
}

device::LaunchResult GpuDevice::launch(device::Module &module, const device::Launch &launch,
                                       const device::LaunchControl &control)
{
    const Driver::Handle kernel =
        static_cast<GpuModule &>(module).function(launch.kernelSymbol, launch.dynamicSharedBytes);
    std::vector<void *> arguments;
    arguments.reserve(launch.arguments.size());
    for (const std::vector<std::byte> &argument : launch.arguments)
        arguments.push_back(const_cast<std::byte *>(argument.data()));

    os::OutputCapture capture;
    const auto start = Clock::now();
    m_driver.eventRecord(m_start.get(), nullptr);
    int state = enqueueLaunch(kernel, launch, arguments.data());
    m_driver.eventRecord(m_end.get(), nullptr);
    if (state == result::CooperativeLaunchTooLarge)
        throw Error(
            phrase("A kernel that synchronises its grid needs all its blocks running at once: this launch has {}, and "
                   "the limit on this GPU is {}.",
                   launch.grid.volume(),
                   m_properties.multiprocessors *
                       activeBlocks(module, launch.kernelSymbol, launch.block.volume(), launch.dynamicSharedBytes)));
    m_driver.check(state, phrase("The GPU could not launch the kernel"));

    device::LaunchResult outcome;
    state = awaitEvent(m_end.get(), control);
    m_isRuined = state != result::Success;
    if (state == result::NotReady) {
        const std::chrono::duration<double> waited = Clock::now() - start;
        outcome.cancelled = control.stop.stop_requested();
        if (!outcome.cancelled)
            outcome.fault =
                Finding{.kind = FindingKind::Timeout,
                        .message = phrase("The kernel was still running on the GPU after {:.1f} s, and was stopped.",
                                          waited.count())};
        return outcome;
    }

    // Only a synchronisation makes the driver print.
    m_driver.ctxSynchronize();
    outcome.output = capture.take();
    if (m_isRuined)
        outcome.fault = explainFault(state, m_driver.errorText(state), outcome.output);
    else
        outcome.milliseconds = elapsed();
    return outcome;
}

uint32_t GpuDevice::activeBlocks(device::Module &module, const std::string &kernelSymbol, uint32_t blockThreads,
                                 uint32_t dynamicSharedBytes)
{
    int blocks = 0;
    const Driver::Handle kernel = static_cast<GpuModule &>(module).function(kernelSymbol, dynamicSharedBytes);
    m_driver.check(m_driver.occupancyMaxActiveBlocks(&blocks, kernel, int(blockThreads), dynamicSharedBytes),
                   phrase("The GPU could not give the kernel's occupancy"));
    return uint32_t(blocks);
}

double GpuDevice::time(const std::function<void()> &enqueue)
{
    m_driver.eventRecord(m_start.get(), nullptr);
    enqueue();
    m_driver.eventRecord(m_end.get(), nullptr);
    m_driver.check(m_driver.eventSynchronize(m_end.get()), phrase("The GPU could not finish its work"));
    return elapsed();
}

double GpuDevice::elapsed() const
{
    float milliseconds = 0;
    m_driver.check(m_driver.eventElapsedTime(&milliseconds, m_start.get(), m_end.get()),
                   phrase("The GPU could not time its work"));
    return milliseconds;
}

} // namespace wg::gpu
