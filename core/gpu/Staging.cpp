#include "core/gpu/Staging.h"

#include "core/base/Phrase.h"
#include "core/os/Parallel.h"

#include <algorithm>

namespace wg::gpu {

void Staging::upload(uint64_t to, std::span<const std::byte> from)
{
    const Driver &api = driver();
    for (size_t offset = 0; offset < from.size(); offset += pieceBytes) {
        const size_t bytes = std::min(pieceBytes, from.size() - offset);
        Slot &slot = slotFor(offset);
        api.check(api.eventSynchronize(slot.done.get()), phrase("The GPU could not receive a buffer"));
        os::copyBytes({static_cast<std::byte *>(slot.memory.get()), bytes}, &from[offset]);
        api.check(api.memcpyHtoDAsync(to + offset, slot.memory.get(), bytes, nullptr),
                  phrase("The GPU could not receive a buffer"));
        api.eventRecord(slot.done.get(), nullptr);
    }
    api.check(api.ctxSynchronize(), phrase("The GPU could not receive a buffer"));
}

void Staging::download(std::span<std::byte> to, uint64_t from)
{
    const Driver &api = driver();
    const auto bytesAt = [&](size_t offset) { return std::min(pieceBytes, to.size() - offset); };
    const auto ask = [&](size_t offset) {
        Slot &slot = slotFor(offset);
        api.check(api.memcpyDtoHAsync(slot.memory.get(), from + offset, bytesAt(offset), nullptr),
                  phrase("The GPU could not send a buffer"));
        api.eventRecord(slot.done.get(), nullptr);
    };
    ask(0);
    for (size_t offset = 0; offset < to.size(); offset += pieceBytes) {
        if (offset + pieceBytes < to.size())
            ask(offset + pieceBytes);
        Slot &slot = slotFor(offset);
        api.check(api.eventSynchronize(slot.done.get()), phrase("The GPU could not send a buffer"));
        os::copyBytes(to.subspan(offset, bytesAt(offset)), static_cast<const std::byte *>(slot.memory.get()));
    }
}

} // namespace wg::gpu
