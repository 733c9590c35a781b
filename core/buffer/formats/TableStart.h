#pragma once

#include "core/buffer/formats/Cells.h"
#include "core/buffer/formats/Formats.h"

// Where a table's numbers begin, and how its rows are divided.

namespace wg::buffer::formats {

struct TableStart {
    std::string_view body;    ///< From the first row of numbers on.
    std::string_view heading; ///< The line that names the columns, or else the last title.
    char separator = '\0';
    size_t indent = 0; ///< Empty columns on the left.
    size_t labels = 0; ///< Columns of row numbers after those.
    size_t columns = 0;
};

/// Skips titles and headings of text. Throws Error if one of them may be a damaged row.
TableStart skipHeadings(std::string_view text);

/// Some tables can be read in two ways: a first row or column may be labels, and a comma may mark decimals. Chooses
/// the way that the file proves, or that gives the buffer's declared size. Else it throws an Error that names the
/// doubt.
void settleDoubts(std::string_view text, const Wanted &wanted, TableStart &start);

} // namespace wg::buffer::formats
