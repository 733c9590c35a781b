#pragma once

#include "ui/editor/Vocabulary.h"

#include <string_view>

namespace wg::lab {
struct Plan;
}

namespace wg::ui {

// What the editor can say about a place in a source, from its text alone: it must work on code that does not compile.
// Positions are in bytes.

/// The identifier that holds or ends at `position`, as a view into `text`.
std::string_view wordAt(std::string_view text, size_t position);
/// Where a directive's keyword starts, if the line is one.
std::optional<size_t> directiveStart(std::string_view line);

struct Completions {
    size_t typedBytes = 0; ///< How much of each word already stands before the position.
    QStringList words;     ///< Sorted.
};

Completions completionsAt(std::string_view text, size_t position);

struct CallTip {
    size_t position = 0; ///< Of the function's name.
    QString form;
    int argumentStart = 0; ///< The part of `form` that is being typed.
    int argumentEnd = 0;
};

std::optional<CallTip> callTipAt(std::string_view text, size_t position);
std::optional<Help> helpAt(std::string_view text, size_t position, const lab::Plan &plan);
/// Where the file declares the name at `position`: the nearest declaration above, or else the first below.
std::optional<size_t> declarationAt(std::string_view text, size_t position);

} // namespace wg::ui
