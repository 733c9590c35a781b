#pragma once

#include "core/gpu/Driver.h"

#include <array>
#include <span>

namespace wg::gpu {

/// Large copies between pageable memory and a GPU. All cores move one piece through pinned memory while the GPU moves
/// another, which is several times quicker than the driver's own single thread. It needs the current context.
class Staging
{
public:
    void upload(uint64_t to, std::span<const std::byte> from);
    void download(std::span<std::byte> to, uint64_t from);

    static constexpr size_t pieceBytes = size_t{8} << 20;

private:
    struct Slot {
        Owned memory = allocatePinned(pieceBytes);
        Owned done = makeEvent();
    };

    Slot &slotFor(size_t offset) { return m_slots[offset / pieceBytes % m_slots.size()]; }

    std::array<Slot, 2> m_slots;
};

} // namespace wg::gpu
