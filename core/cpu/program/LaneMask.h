#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace wg::cpu {

constexpr unsigned maxLanes = 1024;
constexpr unsigned warpLanes = 32;

/// Calls `visit` with the number of each bit that is set, in rising order.
template <class Visit>
inline void forEachBit(uint64_t bits, Visit &&visit)
{
    for (; bits; bits &= bits - 1)
        visit(unsigned(std::countr_zero(bits)));
}

/// A set of threads. Its bytes are those of a predicate's row.
struct alignas(64) LaneMask {
    static constexpr unsigned wordCount = maxLanes / 64;
    std::array<uint64_t, wordCount> words{};

    bool test(unsigned lane) const { return words[lane / 64] >> lane % 64 & 1; }
    void set(unsigned lane) { words[lane / 64] |= uint64_t{1} << lane % 64; }
    void reset(unsigned lane) { words[lane / 64] &= ~(uint64_t{1} << lane % 64); }
    uint32_t warp(unsigned index) const { return uint32_t(words[index / 2] >> index % 2 * 32); }
    void addToWarp(unsigned index, uint32_t lanes) { words[index / 2] |= uint64_t{lanes} << index % 2 * 32; }

    bool any() const
    {
        uint64_t all = 0;
        for (const uint64_t word : words)
            all |= word;
        return all != 0;
    }

    unsigned count() const
    {
        unsigned total = 0;
        for (const uint64_t word : words)
            total += word ? std::popcount(word) : 0;
        return total;
    }

    /// The lowest lane, or maxLanes if there is none.
    unsigned first() const
    {
        for (unsigned w = 0; w < wordCount; ++w)
            if (words[w])
                return w * 64 + std::countr_zero(words[w]);
        return maxLanes;
    }

    /// Calls `visit(lane)` in rising order.
    template <class Visit>
    void forEach(Visit &&visit) const
    {
        for (unsigned w = 0; w < wordCount; ++w)
            for (uint64_t bits = words[w]; bits; bits &= bits - 1)
                visit(w * 64 + unsigned(std::countr_zero(bits)));
    }

    LaneMask &operator|=(const LaneMask &other)
    {
        for (unsigned w = 0; w < wordCount; ++w)
            words[w] |= other.words[w];
        return *this;
    }

    LaneMask &operator&=(const LaneMask &other)
    {
        for (unsigned w = 0; w < wordCount; ++w)
            words[w] &= other.words[w];
        return *this;
    }

    LaneMask &operator-=(const LaneMask &other)
    {
        for (unsigned w = 0; w < wordCount; ++w)
            words[w] &= ~other.words[w];
        return *this;
    }

    friend LaneMask operator|(const LaneMask &a, const LaneMask &b) { return LaneMask(a) |= b; }
    friend LaneMask operator&(const LaneMask &a, const LaneMask &b) { return LaneMask(a) &= b; }
    friend LaneMask operator-(const LaneMask &a, const LaneMask &b) { return LaneMask(a) -= b; }

    friend bool operator==(const LaneMask &a, const LaneMask &b)
    {
        uint64_t difference = 0;
        for (unsigned w = 0; w < wordCount; ++w)
            difference |= a.words[w] ^ b.words[w];
        return difference == 0;
    }
};

} // namespace wg::cpu
