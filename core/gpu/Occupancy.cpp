#include "core/gpu/Occupancy.h"

#include "core/base/Phrase.h"

#include <algorithm>
#include <limits>

namespace wg::gpu {
namespace {

constexpr uint32_t warpThreads = 32;
constexpr uint32_t unlimited = std::numeric_limits<uint32_t>::max();

uint32_t roundUp(uint32_t value, uint32_t unit)
{
    return (value + unit - 1) / unit * unit;
}

/// Each of a multiprocessor's schedulers has its share of the registers, and gives them to warps 256 at a time.
uint32_t blocksByRegisters(const device::Properties &card, uint32_t blockWarps, uint32_t registersPerThread)
{
    const uint32_t schedulers = card.capability == 60 ? 2 : 4;
    const uint32_t perWarp = roundUp(registersPerThread * warpThreads, 256);
    if (perWarp == 0)
        return unlimited;
    if (perWarp * roundUp(blockWarps, 4) > card.registersPerBlock)
        return 0;
    return card.registersPerMultiprocessor / schedulers / perWarp * schedulers / blockWarps;
}

uint32_t blocksBySharedMemory(const device::Properties &card, uint32_t sharedBytes)
{
    if (sharedBytes > card.sharedBytesPerBlockOptIn)
        return 0;
    const uint32_t perBlock =
        roundUp(sharedBytes + card.reservedSharedBytesPerBlock, card.capability >= 80 ? 128 : 256);
    return perBlock == 0 ? unlimited : card.sharedBytesPerMultiprocessor / perBlock;
}

device::Properties knownCard(const std::string &name, int capability, uint32_t threads, uint32_t blocks,
                             uint32_t sharedKiB)
{
    const uint32_t reserved = capability >= 80 ? 1024 : 0;
    return {
        .name = name,
        .isGpu = true,
        .capability = capability,
        .sharedBytesPerBlockOptIn = capability >= 70 ? sharedKiB * 1024 - reserved : 48 * 1024,
        .threadsPerMultiprocessor = threads,
        .blocksPerMultiprocessor = blocks,
        .sharedBytesPerMultiprocessor = sharedKiB * 1024,
        .reservedSharedBytesPerBlock = reserved,
    };
}

} // namespace

std::string name(Occupancy::Limit limit)
{
    switch (limit) {
    case Occupancy::Limit::Warps: return phrase("warps per multiprocessor");
    case Occupancy::Limit::Blocks: return phrase("blocks per multiprocessor");
    case Occupancy::Limit::Registers: return phrase("registers");
    case Occupancy::Limit::SharedMemory: return phrase("shared memory");
    }
    return {};
}

Occupancy occupancy(const device::Properties &card, uint32_t blockThreads, uint32_t registersPerThread,
                    uint32_t sharedBytes)
{
    const uint32_t mostWarps = card.threadsPerMultiprocessor / warpThreads;
    if (blockThreads == 0 || blockThreads > card.maxThreadsPerBlock || mostWarps == 0)
        return {};
    const uint32_t blockWarps = roundUp(blockThreads, warpThreads) / warpThreads;
    // In the order of Occupancy::Limit, so that a tie blames what the user cannot change.
    const uint32_t bounds[] = {mostWarps / blockWarps, card.blocksPerMultiprocessor,
                               blocksByRegisters(card, blockWarps, registersPerThread),
                               blocksBySharedMemory(card, sharedBytes)};
    const uint32_t *least = std::ranges::min_element(bounds);
    return {*least, *least * blockWarps, double(*least * blockWarps) / mostWarps, Occupancy::Limit(least - bounds)};
}

const std::vector<device::Properties> &knownCards()
{
    static const std::vector<device::Properties> cards{
        knownCard("Quadro K620, GeForce GTX 750", 50, 2048, 32, 64),
        knownCard(phrase("GeForce GTX 900 series"), 52, 2048, 32, 96),
        knownCard("Tesla P100", 60, 2048, 32, 64),
        knownCard(phrase("GeForce GTX 10 series"), 61, 2048, 32, 96),
        knownCard("Tesla V100", 70, 2048, 32, 96),
        knownCard(phrase("Tesla T4, GeForce GTX 16 and RTX 20 series"), 75, 1024, 16, 64),
        knownCard("A100", 80, 2048, 32, 164),
        knownCard(phrase("GeForce RTX 30 series, A10, A40"), 86, 1536, 16, 100),
        knownCard(phrase("GeForce RTX 40 series, L4, L40"), 89, 1536, 24, 100),
        knownCard("H100, H200", 90, 2048, 32, 228),
        knownCard("B200", 100, 2048, 32, 228),
        knownCard(phrase("GeForce RTX 50 series"), 120, 1536, 24, 100),
    };
    return cards;
}

} // namespace wg::gpu
