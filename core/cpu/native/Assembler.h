#pragma once

#include "core/cpu/native/Loop.h"

#include <xbyak/xbyak.h>

#include <functional>
#include <map>

namespace wg::cpu::native {

using Vector = Xbyak::Xmm;

/// Writes x86-64 code, hiding where AVX2 and AVX-512 differ. A predicate is a 32-bit lane with all its bits set or
/// none, or, where a function allows it, a bit of one of AVX-512's mask registers.
class Assembler : public Xbyak::CodeGenerator
{
public:
    /// A vector has `lanes` lanes, whatever their width. The loop's own data follows `scalarCount` scalars.
    Assembler(Target target, unsigned lanes, size_t scalarCount, std::span<uint8_t> text);

    const bool hasAvx512;
    const unsigned lanes;
    const Xbyak::Reg64 dataBase = rdi;

    /// The registers below this are free for values. The others are for the scratch vectors and for masks.
    unsigned valueRegisters() const { return hasAvx512 ? 30 : 13; }
    Vector vector(unsigned index, Width width) const;
    /// One of two registers that any form may use.
    Vector scratch(unsigned which, Width width) const { return vector(valueRegisters() + which, width); }
    /// One of four mask registers that no form uses by itself.
    static Vector mask(unsigned which) { return {Xbyak::Operand::OPMASK, int(4 + which)}; }

    /// Makes room in the loop's data, and gives its offset there.
    int32_t reserve(size_t bytes, const void *contents = nullptr);
    const std::vector<std::byte> &data() const { return m_data; }
    /// Keeps an address in the data, so that the code is the same wherever a worker has its memory.
    Xbyak::Address pointer(const void *address);
    /// A whole vector of one 32-bit, or 64-bit, value.
    Xbyak::Address words(uint32_t value) { return doubleWords(uint64_t{value} << 32 | value); }
    Xbyak::Address doubleWords(uint64_t value);
    using Words = std::array<int32_t, chunkLanes>;
    Xbyak::Address words(const Words &values);

    void copy(const Vector &to, const Vector &from);
    /// In these three, the predicate may be a mask register.
    void select(const Vector &to, const Vector &predicate, const Vector &ifSet, const Vector &ifClear, Width width);
    /// `condition` is that of VCMPPS.
    void compareReals(const Vector &to, const Vector &a, const Xbyak::Operand &b, uint8_t condition, Width width);
    enum class Order : uint8_t { Equal, Less, LessOrEqual, NotEqual = 4, GreaterOrEqual, Greater };
    void compareIntegers(const Vector &to, const Vector &a, const Vector &b, Order order, bool isSigned, Width width);
    /// `direction` is that of VROUNDPS.
    void round(const Vector &to, const Vector &from, uint8_t direction, Width width);
    /// The low halves of 64-bit lanes.
    void narrow(const Vector &to, const Vector &from);
    /// Between a predicate and the low bits of eax.
    void predicateOfBits(const Vector &to);
    void bitsOfPredicate(const Vector &from); ///< `from` may be a mask register.

private:
    /// The predicate itself if it is a mask register, and else the scratch one.
    Xbyak::Opmask maskFor(const Vector &predicate) const
    {
        return predicate.isOPMASK() ? Xbyak::Opmask(predicate.getIdx()) : k2;
    }

    std::vector<std::byte> m_data;
    std::map<Words, int32_t> m_constants;
    std::map<const void *, int32_t> m_pointers;
};

struct Operands {
    Assembler &code;
    Vector d; ///< It may be the same register as an input.
    Vector a;
    Vector b;
    Vector c;
};

struct Form {
    enum Traits : uint8_t {
        Plain = 0,
        OddNans = 1,
        IgnoresNanBits = 2,
        NeedsAvx512 = 4,
        MakesMask = 8,  ///< `d` may be a mask register.
        TakesMask = 16, ///< `c` may be one.
    };

    std::function<void(const Operands &)> emit;
    unsigned traits = Plain;
};

} // namespace wg::cpu::native
