#include "core/run/engine/Capacity.h"

#include "core/base/Phrase.h"
#include "core/run/Report.h"

namespace wg::run {
namespace {

/// For the compiler, the threads' stacks and the devices' own needs.
constexpr uint64_t memoryMargin = uint64_t{128} << 20;

std::string exactBytes(uint64_t bytes)
{
    return phrase("{} ({} bytes)", formatBytes(bytes), bytes);
}

void requireRoom(const lab::Plan &plan, uint64_t room, const std::string &where,
                 const std::function<uint64_t(size_t)> &copies)
{
    double needed = 0;
    for (size_t i = 0; i < plan.buffers.size(); ++i) {
        const lab::Buffer &buffer = plan.buffers[i];
        const uint64_t bytes = buffer.layout.bytes();
        needed += double(bytes) * double(copies(i));
        if (needed <= double(room))
            continue;
        if (bytes > room)
            throw Error(phrase("The buffer {} does not fit: it needs {}, and {} has {} free.", buffer.name,
                               exactBytes(bytes), where, exactBytes(room)),
                        buffer.line);
        throw Error(phrase("The buffer {} does not fit: it needs {}, which makes {} with the other buffers and the "
                           "copies to compare, and {} has {} free.",
                           buffer.name, exactBytes(bytes), formatBytes(uint64_t(needed)), where, exactBytes(room)),
                    buffer.line);
    }
}

} // namespace

void requireDeviceMemory(const lab::Plan &plan, uint64_t freeBytes, const std::string &deviceName)
{
    requireRoom(plan, freeBytes, phrase("the {}", deviceName), [](size_t) { return 1; });
}

void requireHostMemory(const lab::Plan &plan, MemoryPool &pool, const std::function<uint64_t(size_t)> &copies)
{
    double needed = 0;
    for (size_t i = 0; i < plan.buffers.size(); ++i)
        needed += double(plan.buffers[i].layout.bytes()) * double(copies(i));
    if (needed < double(1 << 20) || needed + memoryMargin <= double(os::availableMemory()))
        return;
    pool.trim(0);
    const uint64_t available = os::availableMemory();
    requireRoom(plan, available - std::min(available / 2, memoryMargin), phrase("this machine"), copies);
}

} // namespace wg::run
