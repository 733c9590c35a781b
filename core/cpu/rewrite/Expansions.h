#pragma once

#include "core/cpu/rewrite/Builder.h"

/// Each is a `replace` for Builder::rebuild. An instruction that it does not know is kept, to be refused later.
namespace wg::cpu::rewrite {

/// cp.async and its relatives.
bool expandAsyncCopy(Builder &builder, const ptx::Instruction &instruction);
bool expandMemoryBarrier(Builder &builder, const ptx::Instruction &instruction);
/// wmma.load and wmma.store.
bool expandFragmentAccess(Builder &builder, const ptx::Instruction &instruction);
/// ldmatrix.
bool expandMatrixLoad(Builder &builder, const ptx::Instruction &instruction);

/// Gives a memory access the state space that `original` names.
void copySpace(ptx::Instruction &access, const ptx::Instruction &original);

} // namespace wg::cpu::rewrite
