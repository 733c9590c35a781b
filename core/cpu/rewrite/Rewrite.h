#pragma once

namespace wg::ptx {
struct Function;
}

/// Passes from PTX to PTX. New instructions have the location of the one that they stand for.
namespace wg::cpu::rewrite {

/// Fuses each `mul` with the `add` or `sub` that ptxas would fuse it with. It fuses none in a -G build.
void contract(ptx::Function &function);

/// Spells out in plain loads, stores, atomics and warp instructions the instructions that are made of those.
void expand(ptx::Function &function);

} // namespace wg::cpu::rewrite
