#pragma once

#include <compare>
#include <span>
#include <string>
#include <vector>

namespace wg::cpu {
struct Program;
}

namespace wg::check {

/// A line of the user's own code.
struct Place {
    int file = 0; ///< An index into ptx::Module::files.
    int line = 0; ///< 0 in a library's function, where the line depends on who called.

    explicit operator bool() const { return line != 0; }
    auto operator<=>(const Place &) const = default;
};

/// Whether two spellings of a path name one file.
bool isSamePath(const std::string &a, const std::string &b);

/// One for each op. The user's files are `.file` 1 and `headers`.
std::vector<Place> placesOf(const cpu::Program &program, std::span<const std::string> headers);

} // namespace wg::check
