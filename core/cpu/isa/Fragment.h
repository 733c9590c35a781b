#pragma once

#include <cstdint>
#include <optional>

namespace wg::ptx {
struct Instruction;
}

namespace wg::cpu::isa {

/// How a warp's registers hold a matrix, as on GPUs of compute capability 8 and 9.
///
/// The matrix is `lines` rows or columns, cut into tiles of 8 lines. In a tile each group of four lanes has one line,
/// and each of the four has `run` elements of it.
struct Fragment {
    struct Cell {
        unsigned line;
        unsigned at;
    };

    unsigned lines;
    unsigned length;
    unsigned bits; ///< Of an element.
    unsigned run;
    unsigned registers; ///< Those past the distinct elements repeat them.
    bool linesAreColumns;
    bool pairsLines; ///< Each tile is followed by the one below it, and only then by those further along.

    unsigned perRegister() const { return bits < 32 ? 32 / bits : 1; }
    unsigned distinctElements() const { return lines * length / 32; }
    bool hasWholeTiles() const { return length >= 4 * run; }

    Cell cell(unsigned lane, unsigned element) const
    {
        const unsigned paired = pairsLines && lines > 8 ? 2 : 1;
        const unsigned along = length / (4 * run);
        const unsigned tile = element / run;
        return {(tile % paired + tile / paired / along * paired) * 8 + lane / 4,
                (tile / paired % along * 4 + lane % 4) * run + element % run};
    }
};

/// What a `wmma.load` or `wmma.store` moves.
std::optional<Fragment> accessedFragment(const ptx::Instruction &instruction);

} // namespace wg::cpu::isa
