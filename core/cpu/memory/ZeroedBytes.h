#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

namespace wg::cpu {

/// Zeroed memory that starts on a cache line. The system backs the pages of a large block only once they are touched.
class ZeroedBytes
{
public:
    ZeroedBytes() = default;
    explicit ZeroedBytes(size_t bytes) : m_block(std::calloc(bytes + alignment, 1))
    {
        if (!m_block)
            throw std::bad_alloc();
    }

    std::byte *data() const
    {
        return reinterpret_cast<std::byte *>((reinterpret_cast<uintptr_t>(m_block.get()) + alignment - 1) &
                                             ~uintptr_t{alignment - 1});
    }

    explicit operator bool() const { return m_block != nullptr; }

private:
    static constexpr size_t alignment = 64;

    struct Free {
        void operator()(void *block) const { std::free(block); }
    };

    std::unique_ptr<void, Free> m_block;
};

constexpr uint64_t roundUp(uint64_t value, uint64_t step)
{
    return (value + step - 1) / step * step;
}

} // namespace wg::cpu
