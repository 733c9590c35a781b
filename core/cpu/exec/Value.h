#pragma once

#include "core/cpu/memory/ZeroedBytes.h"
#include "core/cpu/simd/Simd.h"

#include <cstring>
#include <forward_list>

namespace wg::cpu {

/// An offset for each lane that is the same in every gang of a launch, such as threadIdx.x × 4. Lane 0 has 0.
struct Pattern {
    struct KnownLayout {
        uint32_t bytes;
        bool acrossBlocks;
        Layout layout;
    };

    const int32_t *offsets = nullptr;
    Extent extent;
    ZeroedBytes storage;
    mutable std::forward_list<KnownLayout> layouts; ///< Those of the accesses that it has been the addresses of.
};

/// What a slot holds in the active lanes. Index and address arithmetic nearly always stays a scalar plus a pattern,
/// and then costs one scalar operation for the whole gang.
struct Value {
    /// Stands in `pattern` for a value that is in the slot's row.
    static const Pattern rowMark;

    uint64_t base = 0;                ///< Zero-extended from the slot's width, in which `base + offset` wraps.
    const Pattern *pattern = nullptr; ///< Null if all lanes have `base`.

    static Value inRow() { return {0, &rowMark}; }
    bool isUniform() const { return pattern == nullptr; }
    bool isRow() const { return pattern == &rowMark; }

    /// Not for a row.
    uint64_t at(unsigned lane, Width width) const
    {
        return pattern ? wrapped(base + pattern->offsets[lane], width) : base;
    }
    static uint64_t wrapped(uint64_t bits, Width width) { return width == Width::DoubleWord ? bits : uint32_t(bits); }

    bool operator==(const Value &) const = default;
};

/// An element of memory, as a lane holds it.
inline uint64_t readElement(const std::byte *at, ptx::Type type)
{
    const auto as = [at](auto value) {
        std::memcpy(&value, at, sizeof value);
        return value;
    };
    switch (ptx::byteSize(type)) {
    case 1: return ptx::isSigned(type) ? uint32_t(as(int8_t{})) : as(uint8_t{});
    case 2: return ptx::isSigned(type) ? uint32_t(as(int16_t{})) : as(uint16_t{});
    case 4: return as(uint32_t{});
    default: return as(uint64_t{});
    }
}

inline uint64_t readLane(const void *row, Width width, unsigned lane)
{
    switch (width) {
    case Width::Bit: return static_cast<const uint8_t *>(row)[lane / 8] >> lane % 8 & 1;
    case Width::Word: return static_cast<const uint32_t *>(row)[lane];
    default: return static_cast<const uint64_t *>(row)[lane];
    }
}

inline void writeLane(void *row, Width width, unsigned lane, uint64_t value)
{
    if (width == Width::Bit) {
        uint8_t &bits = static_cast<uint8_t *>(row)[lane / 8];
        bits = uint8_t((bits & ~(1U << lane % 8)) | value << lane % 8);
    } else if (width == Width::Word) {
        static_cast<uint32_t *>(row)[lane] = uint32_t(value);
    } else {
        static_cast<uint64_t *>(row)[lane] = value;
    }
}

} // namespace wg::cpu
