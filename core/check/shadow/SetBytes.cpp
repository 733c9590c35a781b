#include "core/check/shadow/SetBytes.h"

#include <algorithm>

namespace wg::check {

void SetBytes::markUnaligned(uint64_t offset, uint64_t bytes)
{
    for (const uint64_t end = offset + bytes; offset < end;) {
        uint64_t count = std::min(4 - offset % 4, end - offset);
        if (count == 4) {
            count = (end - offset) / 4 * 4;
            std::memset(words() + offset / 4, full, count / 4);
        } else if (unsetAt(offset, uint32_t(count))) {
            std::atomic_ref(words()[offset / 4]) |= uint8_t(((1U << count) - 1) << offset % 4);
        }
        offset += count;
    }
}

void SetBytes::copy(uint64_t offset, const SetBytes &source, uint64_t sourceOffset, uint64_t bytes)
{
    m_fullWords = 0;
    const uint64_t whole = (offset | sourceOffset) % 4 == 0 ? bytes / 4 * 4 : 0;
    std::memmove(words() + offset / 4, source.words() + sourceOffset / 4, whole / 4);
    for (uint64_t at = whole; at < bytes; ++at) {
        if (source.unsetAt(sourceOffset + at, 1))
            unmark(offset + at);
        else
            mark(offset + at, 1);
    }
}

bool SetBytes::isFilled()
{
    if (isComplete())
        return true;
    constexpr uint32_t stretch = 1024;
    while (m_fullWords * 4 + stretch <= m_bytes && seemsSet(m_fullWords * 4, stretch))
        m_fullWords += stretch / 4;
    for (uint64_t at = m_fullWords * 4; at < m_bytes; at += 4)
        if (unsetAt(at, uint32_t(std::min<uint64_t>(4, m_bytes - at))))
            return false;
    return true;
}

} // namespace wg::check
