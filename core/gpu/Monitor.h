#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace wg::gpu {

/// What a GPU is doing now. A card leaves out what it cannot tell.
struct LiveFigures {
    std::optional<uint32_t> loadPercent;
    std::optional<uint32_t> memoryLoadPercent;
    std::optional<uint64_t> usedBytes;
    std::optional<uint64_t> totalBytes;
    std::optional<uint32_t> clockMegahertz;
    std::optional<uint32_t> memoryClockMegahertz;
    std::optional<uint32_t> celsius;
    std::optional<double> watts;
    std::string problem; ///< Why there are no figures.
};

/// Asks NVML about the card with this Properties::pciBusId. It loads NVIDIA's library, so only a worker calls it.
LiveFigures liveFigures(const std::string &pciBusId);

} // namespace wg::gpu
