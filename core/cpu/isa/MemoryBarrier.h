#pragma once

#include <cstdint>

/// The 64 bits of an `mbarrier`, which the ISA leaves opaque. The low word counts the arrivals that are pending, the
/// high word those that each phase expects, and the top bit is the phase.
namespace wg::cpu::isa::barrier {

constexpr unsigned phaseBit = 63;

/// `leaving` of the arrivals are not expected again.
constexpr uint64_t afterArrival(uint64_t state, uint32_t count, uint32_t leaving)
{
    const auto pending = uint32_t(state) - count;
    const auto high = uint32_t(state >> 32) - leaving;
    if (pending != 0 || count == 0)
        return uint64_t{high} << 32 | pending;
    return (uint64_t{high} << 32 ^ uint64_t{1} << phaseBit) | (high & 0x7FFFFFFF);
}

} // namespace wg::cpu::isa::barrier
