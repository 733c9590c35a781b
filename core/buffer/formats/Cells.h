#pragma once

#include "core/buffer/Element.h"

// Text as lines, a line as cells, and a cell as a number.

namespace wg::buffer::formats {

using Cells = std::vector<std::string_view>;

/// Takes the first line off `text`, whichever line end it has.
std::string_view takeLine(std::string_view &text);
/// Without spaces, tabs and no-break spaces at its ends.
std::string_view trimmed(std::string_view text);
/// A comment, a Markdown fence, or nothing but spaces and separators.
bool holdsNoCells(std::string_view line);
/// The lines that hold cells.
uint64_t countRows(std::string_view text);

/// The separator of a line of numbers; a space stands for any run of blanks, and 0 for a single cell.
char guessSeparator(std::string_view line);
/// Trimmed, unquoted, and without the empty cells at the end.
void splitCells(std::string_view line, char separator, std::vector<std::string_view> &cells);

/// A point or a comma may mark the decimals. An integer stays exact if `exact` asks for that.
std::optional<Number> parseCell(std::string_view cell, bool exact = false);
/// Whether it is how spreadsheets and statistics programs write "no value".
bool isMissingValue(std::string_view cell);
bool isDigits(std::string_view text);
size_t countFilled(const Cells &cells);

/// The message for a cell that parseCell() refuses.
std::string notANumber(std::string_view cell);
/// Throws an Error with the line of `place`, which lies in `text`.
[[noreturn]] void failAt(std::string_view text, std::string_view place, const std::string &message);

} // namespace wg::buffer::formats
