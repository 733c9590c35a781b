#pragma once

namespace wg::cpu {

class MemoryUnit;
struct GangState;
struct Op;

/// Executes a Printf, Assert, Malloc or Free op for each active thread in turn.
void callSystem(GangState &gang, const MemoryUnit &memory, const Op &op);

} // namespace wg::cpu
