#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wg::host {

/// What addr2line would say of these addresses in a Windows program that has DWARF 4 lines: "file:line", or "??:0".
std::vector<std::string> linesInWindowsProgram(std::string image, const std::vector<uint64_t> &addresses);

} // namespace wg::host
