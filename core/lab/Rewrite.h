#pragma once

#include "core/lab/Lab.h"

namespace wg::lab {

/// Replaces `length` bytes at `offset` of the source.
struct TextEdit {
    size_t offset = 0;
    size_t length = 0;
    std::string text;

    bool operator==(const TextEdit &) const = default;
};

std::string applyEdit(std::string source, const TextEdit &edit);

/// Makes a directive read as `body`: a copy of its own with some texts changed, or some parts added or removed.
/// The user's comment stays, and so does their spacing if only texts changed.
TextEdit changeDirective(const Lab &lab, size_t directive, const DirectiveBody &body);
/// Adds lines where they belong: a const after the consts, a launch after the last step, and so on.
TextEdit addDirectives(const Lab &lab, const std::vector<DirectiveBody> &bodies);
/// Adds a line right after another directive's.
TextEdit addDirectiveAfter(const Lab &lab, size_t directive, const DirectiveBody &body);
/// Puts the directives from `first` to `last` between a `repeat` and its `end`.
TextEdit addRepeat(const Lab &lab, size_t first, size_t last, const RepeatDirective &repeat);
/// Removes its line and, if it is a `repeat`, that of its `end`.
TextEdit removeDirective(const Lab &lab, size_t directive);

/// `file("path")`, with the path escaped.
std::string fileExpression(std::string_view path);

} // namespace wg::lab
