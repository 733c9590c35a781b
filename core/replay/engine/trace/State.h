#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace wg::replay {

template <class T>
T valueAt(std::span<const std::byte> bytes, size_t offset)
{
    T value;
    std::memcpy(&value, &bytes[offset], sizeof value);
    return value;
}

/// All that the debugger can show of a warp, as plain bytes. It notes which pages change, so a tape can keep its past.
class State
{
public:
    static constexpr uint32_t pageBytes = 64;

    /// New bytes, all zero.
    uint32_t allocate(size_t bytes)
    {
        const auto start = uint32_t(m_bytes.size());
        m_isChanged.resize(m_isChanged.size() + (bytes + pageBytes - 1) / pageBytes);
        m_bytes.resize(m_isChanged.size() * pageBytes);
        return start;
    }

    std::span<const std::byte> bytes() const { return m_bytes; }

    template <class T>
    T get(size_t offset) const
    {
        return valueAt<T>(m_bytes, offset);
    }

    /// `offset` is aligned for T.
    template <class T>
    void set(size_t offset, T value)
    {
        if (get<T>(offset) == value)
            return;
        std::memcpy(&m_bytes[offset], &value, sizeof value);
        if (const auto page = uint32_t(offset / pageBytes); !m_isChanged[page]) {
            m_isChanged[page] = true;
            m_changed.push_back(page);
        }
    }

    /// Replaces the bits of `lanes` in a mask.
    void setLanes(size_t offset, uint32_t lanes, uint32_t bits)
    {
        set(offset, (get<uint32_t>(offset) & ~lanes) | (bits & lanes));
    }

    /// Calls `visit(page)` for those that have changed since the last call.
    template <class Visit>
    void takeChanges(Visit &&visit)
    {
        for (const uint32_t page : m_changed) {
            m_isChanged[page] = false;
            visit(page);
        }
        m_changed.clear();
    }

private:
    std::vector<std::byte> m_bytes;
    std::vector<uint8_t> m_isChanged;
    std::vector<uint32_t> m_changed;
};

} // namespace wg::replay
