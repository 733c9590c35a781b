#pragma once

#include "core/os/Memory.h"

#include <vector>

namespace wg::run {

using Block = std::shared_ptr<os::Memory>;

/// Gives out memory, and takes it back when its last holder lets go. Bringing in fresh pages costs more than filling
/// and comparing them, so one run's blocks serve the next. One thread uses it.
class MemoryPool
{
public:
    /// Its contents are arbitrary.
    Block take(uint64_t bytes, os::Memory::Sharing sharing);
    /// Frees the blocks that nobody holds, until at most so many bytes of them remain.
    void trim(uint64_t keptBytes);
    uint64_t idleBytes() const;

private:
    std::vector<Block> m_blocks;
};

} // namespace wg::run
