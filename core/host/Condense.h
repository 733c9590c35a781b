#pragma once

#include "core/base/Diagnostic.h"

#include <string_view>

namespace wg::host {

/// A place in the user's files. `file` is empty for the source itself.
struct Place {
    std::string file;
    int line = 0;

    bool operator==(const Place &) const = default;
};

/// Host code without its comments and blank lines, and so without any trace of how long the kernels were. An edit of
/// device code leaves it the same, and its build stays in the cache.
struct Condensed {
    std::string text;
    std::vector<Place> places; ///< By line of `text`, as its `#line` markers count them.

    /// Line 0 for a line that is not the user's.
    Place placeOf(std::string_view file, int line) const;
    /// What a compiler or a linker said of `text`, on the user's lines.
    std::vector<Diagnostic> readLog(const std::string &log) const;

    std::vector<std::string> files;
};

/// What a linker's log says is never defined.
std::vector<std::string> undefinedNames(const std::string &log);

/// With `keepsLines`, the lines keep their numbers too.
Condensed condense(std::string_view text, const std::string &fileName, bool keepsLines);

} // namespace wg::host
