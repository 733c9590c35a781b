#pragma once

#include <string_view>
#include <vector>

namespace wg {

/// The first candidate that the fewest edits make of a mistyped name; empty if each takes more than `mostEdits`.
/// Exchanging two neighbours is one edit, and a change of case is none.
std::string_view nearestName(std::string_view name, const std::vector<std::string_view> &candidates, size_t mostEdits);

} // namespace wg
