#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

/// Access to one warp's part of a register.
namespace wg::cpu::isa {

template <class T>
T readLane(const void *row, unsigned lane)
{
    T value;
    std::memcpy(&value, static_cast<const std::byte *>(row) + lane * sizeof value, sizeof value);
    return value;
}

template <class T>
void writeLane(void *row, unsigned lane, T value)
{
    std::memcpy(static_cast<std::byte *>(row) + lane * sizeof value, &value, sizeof value);
}

inline uint32_t readPredicates(const void *row)
{
    return readLane<uint32_t>(row, 0);
}

inline void writePredicates(void *row, uint32_t values, uint32_t lanes)
{
    writeLane(row, 0, (values & lanes) | (readPredicates(row) & ~lanes));
}

} // namespace wg::cpu::isa
