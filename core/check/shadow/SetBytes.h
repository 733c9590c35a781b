#pragma once

#include "core/cpu/memory/ZeroedBytes.h"

#include <atomic>
#include <cstring>

namespace wg::check {

/// Which bytes of an array hold a value. It keeps four bits in a byte for each word, so that threads which store
/// different words never meet here. Any thread may test and mark; the rest is for between launches.
class SetBytes
{
public:
    /// All are set, however many there are.
    SetBytes() = default;
    /// None is set at first.
    explicit SetBytes(uint64_t bytes) : m_bytes(bytes), m_words(wordCount() + sizeof(uint64_t)) {}

    bool isComplete() const { return !m_words; }

    /// A bit for each of up to 32 bytes that is not set. They are aligned as an access is.
    uint32_t unsetAt(uint64_t offset, uint32_t bytes) const
    {
        const uint8_t *word = words() + offset / 4;
        if (bytes <= 4)
            return ~uint32_t{*word} >> offset % 4 & ((1U << bytes) - 1);
        uint32_t unset = 0;
        for (uint32_t at = 0; at < bytes; at += 4)
            unset |= uint32_t(*word++ ^ full) << at;
        return unset;
    }

    /// Quick, for a stretch of a multiple of 16 bytes. It may say no because of a neighbouring byte.
    bool seemsSet(uint64_t offset, uint32_t bytes) const
    {
        const uint8_t *word = words() + offset / 4;
        uint32_t all = words()[(offset + bytes - 1) / 4] * 0x01010101U;
        for (uint32_t at = 0; at < bytes; at += 16, word += 4) {
            uint32_t four;
            std::memcpy(&four, word, sizeof four);
            all &= four;
        }
        return all == full * 0x01010101U;
    }

    void mark(uint64_t offset, uint64_t bytes)
    {
        if (bytes == 4 && offset % 4 == 0)
            words()[offset / 4] = full;
        else if ((offset | bytes) % 4 == 0)
            std::memset(words() + offset / 4, full, bytes / 4);
        else
            markUnaligned(offset, bytes);
    }

    void unmark(uint64_t byte)
    {
        std::atomic_ref(words()[byte / 4]) &= uint8_t(~(1U << byte % 4));
        std::atomic_ref(m_fullWords).store(0, std::memory_order_relaxed);
    }

    void markAll() { m_words = {}; }
    void unmarkAll()
    {
        std::memset(words(), 0, wordCount());
        m_fullWords = 0;
    }

    /// Gives `bytes` bytes the state of those of `source`, which is not complete. Neither is this one.
    void copy(uint64_t offset, const SetBytes &source, uint64_t sourceOffset, uint64_t bytes);
    /// Whether all are set by now. The time that it takes adds up to one pass over the array.
    bool isFilled();

private:
    static constexpr uint8_t full = 0xF;

    uint8_t *words() const { return reinterpret_cast<uint8_t *>(m_words.data()); }
    uint64_t wordCount() const { return (m_bytes + 3) / 4; }
    void markUnaligned(uint64_t offset, uint64_t bytes);

    uint64_t m_bytes = 0;
    cpu::ZeroedBytes m_words;
    uint64_t m_fullWords = 0; ///< Those before it were full when last looked at.
};

} // namespace wg::check
