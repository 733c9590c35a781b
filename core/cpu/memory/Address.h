#pragma once

#include <cstdint>

/// The layout of the CPU device's addresses. The top 24 bits of a generic address are a segment, and each segment
/// holds one region, in its middle. Segments below 0x100 are the host's own addresses, so a host pointer that reaches
/// a kernel is never taken for one of the device's.
namespace wg::cpu::address {

constexpr unsigned segmentShift = 40;

constexpr uint32_t firstDeviceSegment = 0x100;
constexpr uint32_t sharedSegment = 0x100;
constexpr uint32_t parameterSegment = 0x101;
constexpr uint32_t functionSegment = 0x102;
constexpr uint32_t firstLocalSegment = 0x1000;
constexpr uint32_t firstConstantSegment = 0x8000;
constexpr uint32_t firstGlobalSegment = 0x10000;
constexpr uint32_t segmentCount = 1U << (64 - segmentShift);

constexpr uint32_t segmentOf(uint64_t address)
{
    return uint32_t(address >> segmentShift);
}

constexpr uint64_t bottomOf(uint32_t segment)
{
    return uint64_t{segment} << segmentShift;
}

constexpr uint64_t regionIn(uint32_t segment)
{
    return bottomOf(segment) + (uint64_t{1} << (segmentShift - 1));
}

/// Addresses in shared space have 32 bits, laid out the same way: 8 bits choose the array. A generic address is
/// sharedWindow plus one of them.
constexpr uint64_t sharedWindow = regionIn(sharedSegment);
constexpr unsigned sharedShift = 24;
constexpr uint32_t maxSharedRegions = 255;

constexpr uint32_t ofSharedRegion(uint32_t index)
{
    return ((index + 1) << sharedShift) + (1U << (sharedShift - 1));
}

constexpr uint32_t sharedRegionOf(uint32_t address)
{
    return (address >> sharedShift) - 1;
}

constexpr uint64_t functionSpacing = 16;

constexpr uint64_t ofFunction(uint32_t index)
{
    return regionIn(functionSegment) + index * functionSpacing;
}

} // namespace wg::cpu::address
