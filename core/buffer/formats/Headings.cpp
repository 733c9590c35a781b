#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"
#include "core/buffer/formats/TableStart.h"

#include <QRegularExpression>

#include <algorithm>

namespace wg::buffer::formats {
namespace {

bool cellMatches(std::string_view cell, const QRegularExpression &pattern)
{
    return QString::fromUtf8(cell.data(), qsizetype(cell.size())).contains(pattern);
}

/// Whether it has digits, full-width ones too, that no heading would: alone, or in a word with a decimal mark.
bool holdsDecimal(std::string_view cell)
{
    static const QRegularExpression pattern(
        R"((^|\s)[^\s\pL]*\p{Nd}[.,\x{ff0e}]\p{Nd}+%?(\s|$)|^[^\pL]*\p{Nd}[^\pL]*$)");
    static const QRegularExpression mistyped(R"(^(?=.*\d)(?=.*[.,])[-+]?[\dOoIl.,]+$)"); // "1.O"
    return cellMatches(cell, pattern) || cellMatches(cell, mistyped);
}

size_t countNumbers(const Cells &cells)
{
    return std::ranges::count_if(cells, [](std::string_view cell) { return parseCell(cell).has_value(); });
}

/// Words that blanks separate, such as "Results 2024" or "Heat at t = 0.5", but not "about 0.5" or "NA 3".
bool readsAsTitle(std::string_view line)
{
    static const QRegularExpression word(R"(^[^\p{Nd}]*\pL)");
    Cells cells;
    splitCells(line, ' ', cells);
    const auto isWord = [](std::string_view cell) {
        return cellMatches(cell, word) && !isMissingValue(cell) && !parseCell(cell);
    };
    const size_t words = std::ranges::count_if(cells, isWord);
    return words > countNumbers(cells) + (cells.size() == 2) ||
           (words > 0 && isWord(cells[0]) && cells[0].size() > 1 &&
            std::ranges::none_of(cells, [](std::string_view cell) { return parseCell(cell) && !isDigits(cell); }));
}

/// A line, or several if a quoted heading has line breaks in it.
std::string_view takeRecord(std::string_view &text)
{
    const std::string_view start = text;
    const std::string_view line = takeLine(text);
    const auto bordersCell = [&](size_t at) {
        return at >= start.size() || std::string_view(",;|\t \r\n").find(start[at]) != start.npos;
    };
    if (std::ranges::count(line, '"') % 2 == 0 || line.starts_with('#'))
        return line;
    bool quoted = false;
    for (size_t at = 0; at < std::min<size_t>(start.size(), 1 << 16); ++at) {
        if (start[at] == '"' && quoted && start.substr(at + 1).starts_with('"')) {
            ++at;
        } else if (start[at] == '"') {
            if (!(quoted ? bordersCell(at + 1) : at == 0 || bordersCell(at - 1)))
                break;
            quoted = !quoted;
        } else if (!quoted && (start[at] == '\n' || start[at] == '\r')) {
            text = start.substr(at);
            takeLine(text);
            return start.substr(0, at);
        }
    }
    return line;
}

[[noreturn]] void failWithoutRows(std::string_view text, const Cells &lines)
{
    Cells cells;
    for (const std::string_view line : lines) {
        splitCells(line, guessSeparator(line), cells);
        if (countNumbers(cells) > 0)
            failAt(text, line,
                   notANumber(*std::ranges::find_if(cells, [](std::string_view cell) { return !parseCell(cell); })));
    }
    throw Error(phrase("it holds no numbers"));
}

/// A first row with a bad cell must not pass for a heading. True if the line is a heading for each column.
bool refuseDamagedRow(std::string_view text, std::string_view line, const TableStart &start)
{
    Cells cells;
    splitCells(line, start.separator, cells);
    const bool isProse = start.separator == ' ' || start.separator == '\0';
    if (countFilled(cells) != start.columns || (isProse && readsAsTitle(line)))
        return false;
    const bool isAllMissing =
        std::ranges::all_of(cells, [](std::string_view cell) { return cell.empty() || isMissingValue(cell); });
    for (const std::string_view cell : cells) {
        if (!cell.empty() && !parseCell(cell) && (countNumbers(cells) > 0 || holdsDecimal(cell) || isAllMissing))
            failAt(text, line,
                   countNumbers(cells) > 0 && !holdsDecimal(cell)
                       ? phrase("`{}` is not a number; if this line is a title or a heading, start it with #",
                                cell.substr(0, 40))
                       : notANumber(cell));
    }
    return start.columns > 1;
}

} // namespace

TableStart skipHeadings(std::string_view text)
{
    TableStart start{text};
    Cells headings;
    Cells cells;
    for (std::string_view rest = text;; start.body = rest) {
        if (rest.empty())
            failWithoutRows(text, headings);
        const std::string_view line = takeRecord(rest);
        if (holdsNoCells(line))
            continue;
        start.separator = guessSeparator(line);
        splitCells(line, start.separator, cells);
        if (!cells.empty() && countNumbers(cells) == countFilled(cells))
            break;
        headings.push_back(line);
    }
    start.heading = headings.empty() ? std::string_view() : headings.back();
    if (start.separator == '\0' && guessSeparator(start.heading) == '\t') {
        start.separator = '\t';
        std::string_view body = start.body;
        splitCells(takeLine(body), '\t', cells);
    }
    start.indent = std::ranges::find_if(cells, [](std::string_view cell) { return !cell.empty(); }) - cells.begin();
    start.columns = cells.size() - start.indent;
    while (!headings.empty() && !refuseDamagedRow(text, headings.back(), start))
        headings.pop_back();
    if (!headings.empty())
        start.heading = headings.back();
    return start;
}

} // namespace wg::buffer::formats
