#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wg::fuzz {

/// One parser, with what is done to its result.
struct Target {
    std::string_view name;
    /// Whether the input was taken. To refuse it is no fault; a crash, a hang and any exception but Error are.
    bool (*feed)(std::string_view input);
    /// Inputs to start from, made of the project's own files.
    std::vector<std::string> (*seeds)();

    bool accepts(std::string_view input) const;
};

std::span<const Target> targets();
/// Null if there is none.
const Target *findTarget(std::string_view name);

/// A data file's input is a byte that picks its extension, one that picks the buffer's type, and then the file.
std::string dataInput(std::string_view extension, std::string_view file);

} // namespace wg::fuzz
