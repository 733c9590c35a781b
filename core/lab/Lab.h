#pragma once

#include "core/base/Diagnostic.h"
#include "core/lab/Directive.h"

namespace wg::lab {

// All of core/lab is values and pure functions, for any thread. A source is UTF-8 or any other superset of ASCII, with
// any line ends. Nothing here needs a compiler, and all but reading files is quick enough for each keystroke.

/// A source with its directives read, and not yet evaluated.
struct Lab {
    std::string source;
    std::vector<Directive> directives;   ///< In file order, without those that could not be read.
    std::vector<Diagnostic> diagnostics; ///< One for each of those.
    std::vector<Part> unread;            ///< And its text.

    /// False for a program, or for bare kernels.
    bool hasDirectives() const { return !directives.empty() || !diagnostics.empty(); }
};

Lab parse(std::string source);

/// `--set NAME=VALUE`, or one point of a sweep.
struct Setting {
    std::string name;
    std::string value; ///< An expression.

    bool operator==(const Setting &) const = default;
};

/// The source with new values for those consts, numeric `#define`s and file-scope constants. Every line keeps its
/// number. Throws Error for an unknown name or a value that is no number.
std::string applySettings(const std::string &source, const std::vector<Setting> &settings);

} // namespace wg::lab
