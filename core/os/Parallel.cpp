#include "core/os/Parallel.h"

#include "core/os/Memory.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <cstring>

namespace wg::os {
namespace {

constexpr size_t copyPiece = size_t{256} << 10;
constexpr size_t hugePage = size_t{2} << 20;

/// Small work stays on this thread, so a small lab never starts the others.
template <class Work>
void forEachPiece(size_t bytes, size_t piece, const Work &work)
{
    if (bytes <= 2 * piece)
        return work(0, bytes);
    tbb::parallel_for(size_t{0}, bytes, piece, [&](size_t offset) { work(offset, std::min(piece, bytes - offset)); });
}

} // namespace

void copyBytes(std::span<std::byte> to, const std::byte *from)
{
    forEachPiece(to.size(), copyPiece,
                 [&](size_t offset, size_t bytes) { std::memcpy(to.data() + offset, from + offset, bytes); });
}

void fillBytes(std::span<std::byte> to, std::byte value)
{
    forEachPiece(to.size(), copyPiece,
                 [&](size_t offset, size_t bytes) { std::memset(to.data() + offset, int(value), bytes); });
}

bool equalBytes(std::span<const std::byte> first, const std::byte *second)
{
    std::atomic<bool> differs = false;
    forEachPiece(first.size(), copyPiece, [&](size_t offset, size_t bytes) {
        if (!differs && std::memcmp(first.data() + offset, second + offset, bytes) != 0)
            differs = true;
    });
    return !differs;
}

void startThreads()
{
    tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), [](int) {});
}

void populate(const Memory &memory)
{
    forEachPiece(memory.size(), hugePage, [&](size_t offset, size_t bytes) { memory.populate(offset, bytes); });
}

} // namespace wg::os
