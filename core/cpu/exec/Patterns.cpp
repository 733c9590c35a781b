#include "core/cpu/exec/Patterns.h"

#include <algorithm>
#include <cstring>

namespace wg::cpu {

namespace {

constexpr int64_t firstCacheBytes = 32 * 1024;

/// The lanes by their offsets, if that moves from one cache line to another far less often than their own order.
std::vector<uint16_t> kinderOrder(const int32_t *offsets, const LaneMask &lanes)
{
    std::vector<uint16_t> order;
    lanes.forEach([&](unsigned lane) { order.push_back(uint16_t(lane)); });
    const auto lineChanges = [&] {
        size_t changes = 0;
        for (size_t at = 1; at < order.size(); ++at)
            changes += offsets[order[at]] >> 6 != offsets[order[at - 1]] >> 6;
        return changes;
    };
    const size_t before = lineChanges();
    if (before < order.size() / 2)
        return {};
    std::stable_sort(order.begin(), order.end(), [&](uint16_t a, uint16_t b) { return offsets[a] < offsets[b]; });
    return lineChanges() * 2 < before ? order : std::vector<uint16_t>();
}

} // namespace

const Pattern Value::rowMark;

Patterns::Patterns(const Simd &simd, const GangShape &shape) : m_simd(simd), m_shape(shape)
{
    m_threads.mask = shape.threadsWithin(shape.blocks);
    simd.summarise(m_threads);
    for (unsigned lane = 0; lane < shape.lanes(); ++lane) {
        m_everyLane.mask.set(lane);
        m_sharedStarts.push_back(int32_t(shape.blockOf(lane) * shape.sharedStride));
    }
    simd.summarise(m_everyLane);
    m_zero = &intern(std::array<int32_t, maxLanes>{}.data());
}

const Pattern &Patterns::intern(const int32_t *offsets)
{
    const size_t bytes = m_shape.lanes() * sizeof(int32_t);
    if (const auto known = m_byContent.find({reinterpret_cast<const char *>(offsets), bytes});
        known != m_byContent.end())
        return *known->second;
    Pattern &pattern = m_patterns.emplace_back();
    pattern.storage = ZeroedBytes(bytes);
    std::memcpy(pattern.storage.data(), offsets, bytes);
    pattern.offsets = reinterpret_cast<const int32_t *>(pattern.storage.data());
    pattern.extent = m_simd.extent(pattern.offsets, m_threads);
    m_byContent[{reinterpret_cast<const char *>(pattern.offsets), bytes}] = &pattern;
    return pattern;
}

std::optional<Value> Patterns::of(const void *row, Width width)
{
    alignas(64) std::array<int32_t, maxLanes> offsets;
    const uint64_t base = readLane(row, width, 0);
    if (!m_simd.narrow(offsets.data(), row, width, base, m_everyLane))
        return std::nullopt;
    const Pattern &pattern = intern(offsets.data());
    return Value{base, &pattern == m_zero ? nullptr : &pattern};
}

const Layout &Patterns::addLayout(const Pattern &pattern, uint32_t bytes, bool acrossBlocks)
{
    Layout layout{.offsets = pattern.offsets};
    if (acrossBlocks) {
        std::array<int32_t, maxLanes> spread{};
        spreadAcrossBlocks(spread.data(), pattern.offsets, m_everyLane);
        layout.offsets = intern(spread.data()).offsets;
    }
    m_simd.classify(layout, bytes, m_threads);
    if (m_threads.chunks == m_threads.full && int64_t{pattern.extent.max} - pattern.extent.min > firstCacheBytes)
        layout.order = kinderOrder(layout.offsets, m_threads.mask);
    pattern.layouts.push_front({bytes, acrossBlocks, std::move(layout)});
    return pattern.layouts.front().layout;
}

void Patterns::spreadAcrossBlocks(int32_t *to, const int32_t *offsets, const Lanes &lanes) const
{
    forEachBit(lanes.chunks, [&](unsigned chunk) {
        std::array<uint32_t, chunkLanes> sums{};
        for (unsigned lane = 0; lane < chunkLanes; ++lane)
            sums[lane] =
                uint32_t(offsets[chunk * chunkLanes + lane]) + uint32_t(m_sharedStarts[chunk * chunkLanes + lane]);
        std::memcpy(to + chunk * chunkLanes, sums.data(), sizeof sums);
    });
}

} // namespace wg::cpu
