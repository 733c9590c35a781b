#pragma once

#include <string>
#include <string_view>

namespace wg::exchange {

/// Whether a file of this name is opened by importScript().
bool isScript(std::string_view path);

/// A lab of the kernel in a PyCUDA or CuPy script, with comments on what was assumed. The script is only read, never
/// executed, and no compiler is needed. Throws Error, with the script's line, if it has no kernel that can be read.
std::string importScript(std::string_view script);

} // namespace wg::exchange
