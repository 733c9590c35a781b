#pragma once

#include <cstddef>
#include <cstring>
#include <new>

// Where Memory gets so few bytes that pages of their own would be wasted.

namespace wg::os {

constexpr std::align_val_t smallAlignment{256};

inline std::byte *allocateSmall(size_t bytes)
{
    return static_cast<std::byte *>(std::memset(operator new(bytes, smallAlignment), 0, bytes));
}

inline void freeSmall(std::byte *data)
{
    operator delete(data, smallAlignment);
}

} // namespace wg::os
