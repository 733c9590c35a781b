#pragma once

#include "core/cpu/lower/Emitter.h"

namespace wg::cpu::lower {

/// The value of a register such as "%tid.x" at this point of the routine.
Ref specialRegister(Emitter &emitter, std::string_view name);

} // namespace wg::cpu::lower
