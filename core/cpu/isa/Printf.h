#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace wg::cpu::isa {

struct PrintfArguments {
    /// Reads `bytes` (4 or 8) at an offset into the packed arguments.
    std::function<uint64_t(uint32_t offset, uint32_t bytes)> read;
    /// Reads the string that a %s points to.
    std::function<std::string(uint64_t address)> string;
};

struct Printed {
    std::string text;
    int argumentCount = 0; ///< What a device's printf returns.
};

Printed formatPrintf(std::string_view format, const PrintfArguments &arguments);

} // namespace wg::cpu::isa
