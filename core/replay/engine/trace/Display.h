#pragma once

#include "core/replay/engine/trace/Scene.h"

namespace wg::replay {

/// "17", "a + 17", "{x = 1, y = unset}", "{0, 1, 2, …}"
std::string textOf(const Scene &scene, const Object &object);
/// A small struct's members, such as "b.pos.x", each with its text. For anything else, just the object itself.
std::vector<std::pair<std::string, std::string>> membersOf(const Scene &scene, const std::string &name,
                                                           const Object &object);
/// The function, the place and every variable with its parts. `followsPointers` gives a pointer its target as a part.
Frame frameOf(const Scene &scene, const Call &call, unsigned lane, bool followsPointers);

} // namespace wg::replay
