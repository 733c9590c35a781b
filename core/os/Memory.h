#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace wg {
class RemoteBytes;
}

namespace wg::os {

/// Bytes, aligned as cudaMalloc's are, that another process can map. They have no name in any file system, so they end
/// with the last process that holds them, however it ends. Any thread may use them.
class Memory
{
public:
    /// Private bytes have no handle, and are several times quicker to touch for the first time.
    enum class Sharing : uint8_t { Shared, Private };

    /// New bytes, all zero. Throws Error if the system refuses.
    explicit Memory(uint64_t bytes, Sharing sharing = Sharing::Shared);
    /// Another process's bytes, read-only. That process must still hold them. Throws Error.
    Memory(const std::string &handle, uint64_t bytes);
    ~Memory();
    Memory(const Memory &) = delete;
    Memory &operator=(const Memory &) = delete;

    std::byte *data() { return m_data; }
    const std::byte *data() const { return m_data; }
    uint64_t size() const { return m_size; }
    std::span<std::byte> bytes() { return {m_data, m_size}; }
    std::span<const std::byte> bytes() const { return {m_data, m_size}; }
    /// What another process needs in order to map them. Empty for so few bytes that a copy is quicker.
    std::string handle() const;
    /// Brings these pages in at once, which is quicker than a fault for each.
    void populate(uint64_t offset, uint64_t bytes) const;

    static constexpr uint64_t smallestShared = uint64_t{64} << 10;

    /// Set if these only stand for bytes on another machine. They are then read through a buffer::View.
    std::shared_ptr<RemoteBytes> remote;

private:
    std::byte *m_data = nullptr;
    uint64_t m_size = 0;
    intptr_t m_file = -1;
};

/// How many more bytes this process can use: the least of what the machine, its container and its own limits allow.
uint64_t availableMemory();
/// From now on this process, and each one that it starts, can use no more than that for itself.
void limitMemory(uint64_t bytes);
/// How many bytes this process holds for itself alone.
uint64_t usedMemory();

} // namespace wg::os
