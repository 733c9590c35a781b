#pragma once

#include <string>
#include <string_view>

namespace wg {

/// A number as it is, and any other text quoted, so that a spreadsheet takes it as text and never as a formula.
std::string csvField(std::string_view text);

} // namespace wg
