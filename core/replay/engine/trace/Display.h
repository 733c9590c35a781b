#pragma once

#include "core/replay/engine/trace/Scene.h"

namespace wg::replay {

/// "17", "a + 17", "{x = 1, y = unset}", "{0, 1, 2, …}"
std::string textOf(const Scene &scene, const Object &object);
/// The function, the place and every variable with its parts. `followsPointers` gives a pointer its target as a part.
Frame frameOf(const Scene &scene, const Call &call, unsigned lane, bool followsPointers);

} // namespace wg::replay
