#pragma once

#include "core/ptx/DebugInfo.h"

namespace wg::replay {

/// The instructions of a scope whose result the source assigns to the `bool` of this name. NVVM's debug information
/// leaves out an assignment of a comparison unless its basic block goes on to use it.
std::vector<uint32_t> assignmentsOf(const ptx::Function &function, std::string_view source, std::string_view name,
                                    const ptx::DebugScope &scope);

} // namespace wg::replay
