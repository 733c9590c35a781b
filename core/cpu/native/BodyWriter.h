#pragma once

#include "core/cpu/native/Assembler.h"

namespace wg::cpu::native {

/// Writes the code that takes some neighbouring lanes through a list of nodes.
class BodyWriter
{
public:
    /// `firstRow` is what rowBase holds, and `masksAt` where the loop's data points to the chunks' masks.
    BodyWriter(Assembler &code, std::span<const Node> nodes, const std::byte *firstRow, int32_t masksAt);

    // What the loop around it keeps.
    static inline const Xbyak::Reg64 chunk{Xbyak::Operand::RDX};
    static inline const Xbyak::Reg64 wordOffset{Xbyak::Operand::RCX}; ///< That of the chunk in a row of words.
    static inline const Xbyak::Reg64 rowBase{Xbyak::Operand::R8};
    /// The registers that it uses and a function must save.
    static constexpr int savedRegisters[] = {Xbyak::Operand::RBX, Xbyak::Operand::RBP, Xbyak::Operand::R12,
                                             Xbyak::Operand::R13, Xbyak::Operand::R14, Xbyak::Operand::R15};

    /// `vectors` vectors from `firstLane` of the chunk on, interleaved so that they hide each other's latency.
    void writeWhole(unsigned firstLane, unsigned vectors);
    /// One vector, of which the chunk's mask says which lanes are active.
    void writeMasked(unsigned firstLane);

private:
    struct Pointer {
        uint32_t scalar;
        const int32_t *starts;
        unsigned chunk;

        bool operator==(const Pointer &) const = default;
    };

    void write(unsigned firstLane, unsigned vectors);
    void fetch(const Node &node, unsigned lane, const Vector &to);
    void load(const Node &node, unsigned lane, const Vector &to);
    void store(const Node &node, unsigned lane, const Vector &from);
    // BodyShuffles.cpp
    void loadShuffled(const Node &node, unsigned lane, const Vector &to);
    void storeShuffled(const Node &node, unsigned lane, const Vector &from);

    void storeRow(const Node &node, unsigned lane, const Vector &from);
    void storeBits(const Node &node, unsigned lane, const Vector &from);
    Xbyak::RegExp rowAddress(const Node &node, unsigned lane) const;
    Xbyak::RegExp memoryAddress(const Node &node, unsigned lane);
    /// Puts the bits of the vector's active lanes into the low bits of `to`.
    void readMask(const Xbyak::Reg64 &to, unsigned lane);
    /// For AVX2, the active lanes as a vector.
    Vector maskVector(Width width);

    Assembler &m_code;
    std::span<const Node> m_nodes;
    const std::byte *m_firstRow;
    int32_t m_masksAt;
    std::vector<bool> m_staysInMask; ///< By node.
    bool m_isMasked = false;
    std::map<const int32_t *, int32_t> m_startTables;
    std::vector<Pointer> m_pointers; ///< What the registers for pointers hold.
    size_t m_oldestPointer = 0;
    std::vector<Pointer> m_prefetched;
    std::vector<int32_t> m_spillPlaces;
};

} // namespace wg::cpu::native
