#pragma once

#include <cstddef>
#include <span>

namespace wg::os {

class Memory;

// memcpy, memset and memcmp on all cores. One core reaches a fraction of the memory's speed.

void copyBytes(std::span<std::byte> to, const std::byte *from);
void fillBytes(std::span<std::byte> to, std::byte value);
bool equalBytes(std::span<const std::byte> first, const std::byte *second);
/// Memory::populate for all of it.
void populate(const Memory &memory);
/// Starts the threads that parallel work uses, so that the first such work is not timed with their start.
void startThreads();

} // namespace wg::os
