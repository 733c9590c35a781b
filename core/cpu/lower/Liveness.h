#pragma once

#include "core/cpu/lower/Ir.h"

#include <bit>

namespace wg::cpu::lower {

class BitSet
{
public:
    explicit BitSet(size_t size = 0) : m_words((size + 63) / 64) {}

    bool test(size_t bit) const { return m_words[bit / 64] >> bit % 64 & 1; }
    void set(size_t bit) { m_words[bit / 64] |= uint64_t{1} << bit % 64; }
    void reset(size_t bit) { m_words[bit / 64] &= ~(uint64_t{1} << bit % 64); }

    BitSet &operator|=(const BitSet &other)
    {
        for (size_t w = 0; w < m_words.size(); ++w)
            m_words[w] |= other.m_words[w];
        return *this;
    }

    template <class Visit>
    void forEach(Visit &&visit) const
    {
        for (size_t w = 0; w < m_words.size(); ++w)
            for (uint64_t bits = m_words[w]; bits; bits &= bits - 1)
                visit(uint32_t(w * 64 + std::countr_zero(bits)));
    }

    bool operator==(const BitSet &) const = default;

private:
    std::vector<uint64_t> m_words;
};

/// Which registers are live between blocks. Its sets are over those registers alone, in the order of `crossing`.
struct Liveness {
    explicit Liveness(const Routine &routine);

    /// A register's place in the sets, if it ever carries a value into a block.
    std::optional<uint32_t> bitOf(Ref ref) const { return ref.isRegister() ? bits[ref.index] : std::nullopt; }
    BitSet after(const Block &block) const;
    /// Turns what is live after `node` into what is live before it.
    void stepBack(const Node &node, BitSet &live) const;

    std::vector<Ref> crossing;
    std::vector<std::optional<uint32_t>> bits;
    std::vector<BitSet> before; ///< By block.
};

} // namespace wg::cpu::lower
