#include "core/run/engine/MemoryPool.h"

#include "core/os/Parallel.h"

namespace wg::run {

Block MemoryPool::take(uint64_t bytes, os::Memory::Sharing sharing)
{
    if (bytes < os::Memory::smallestShared)
        return std::make_shared<os::Memory>(bytes);
    for (const Block &block : m_blocks) {
        if (block.use_count() == 1 && block->size() == bytes &&
            block->handle().empty() == (sharing == os::Memory::Sharing::Private))
            return block;
    }
    // What is idle has the wrong size. Freeing as much of it keeps the total from growing.
    const uint64_t idle = idleBytes();
    trim(idle - std::min(idle, bytes));
    m_blocks.push_back(std::make_shared<os::Memory>(bytes, sharing));
    os::populate(*m_blocks.back());
    return m_blocks.back();
}

void MemoryPool::trim(uint64_t keptBytes)
{
    uint64_t idle = idleBytes();
    std::erase_if(m_blocks, [&](const Block &block) {
        if (idle <= keptBytes || block.use_count() > 1)
            return false;
        idle -= block->size();
        return true;
    });
}

uint64_t MemoryPool::idleBytes() const
{
    uint64_t bytes = 0;
    for (const Block &block : m_blocks)
        bytes += block.use_count() == 1 ? block->size() : 0;
    return bytes;
}

} // namespace wg::run
