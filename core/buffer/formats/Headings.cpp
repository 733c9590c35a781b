#include "core/base/Diagnostic.h"
#include "core/buffer/formats/Cells.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <algorithm>

namespace wg::buffer::formats {
namespace {

/// Whether it has digits, full-width ones too, that no heading would: alone, or in a word with a decimal mark.
bool holdsDecimal(std::string_view cell)
{
    static const QRegularExpression pattern(
        R"((^|\s)[^\s\pL]*\p{Nd}[.,\x{ff0e}]\p{Nd}+%?(\s|$)|^[^\pL]*\p{Nd}[^\pL]*$)");
    return QString::fromUtf8(cell.data(), qsizetype(cell.size())).contains(pattern);
}

size_t countNumbers(const Cells &cells)
{
    return std::ranges::count_if(cells, [](std::string_view cell) { return parseCell(cell).has_value(); });
}

class HeadingReader
{
public:
    explicit HeadingReader(std::string_view text) : m_text(text) {}

    TableStart find()
    {
        Cells headings;
        Cells cells;
        std::string_view body = m_text;
        for (std::string_view rest = m_text;; body = rest) {
            if (rest.empty())
                failWithoutRows(headings);
            const std::string_view line = takeLine(rest);
            if (holdsNoCells(line))
                continue;
            m_separator = guessSeparator(line);
            splitCells(line, m_separator, cells);
            if (!cells.empty() && countNumbers(cells) == countFilled(cells))
                break;
            headings.push_back(line);
        }
        m_indent = std::ranges::find_if(cells, [](std::string_view cell) { return !cell.empty(); }) - cells.begin();
        m_columns = cells.size() - m_indent;
        for (const std::string_view heading : headings)
            refuseDamagedRow(heading);
        refuseAmbiguousStart(headings.empty() ? std::string_view() : headings.back(), cells, body);
        return {body, m_separator, m_indent, m_columns};
    }

private:
    [[noreturn]] void failWithoutRows(const Cells &lines) const
    {
        Cells cells;
        for (const std::string_view line : lines) {
            splitCells(line, guessSeparator(line), cells);
            if (countNumbers(cells) > 0)
                failAt(m_text, line, notANumber(*std::ranges::find_if(cells, [](std::string_view cell) {
                           return !parseCell(cell);
                       })));
        }
        throw Error("it holds no numbers");
    }

    /// A first row with a bad cell must not pass for a heading.
    void refuseDamagedRow(std::string_view line) const
    {
        Cells cells;
        splitCells(line, m_separator, cells);
        const bool isAllMissing =
            std::ranges::all_of(cells, [](std::string_view cell) { return cell.empty() || isMissingValue(cell); });
        for (const std::string_view cell : cells) {
            if (cell.empty() || parseCell(cell) || countFilled(cells) != m_columns)
                continue;
            if (countNumbers(cells) > 0 || holdsDecimal(cell) || isAllMissing)
                failAt(m_text, line, notANumber(cell));
        }
    }

    void refuseAmbiguousStart(std::string_view heading, const Cells &first, std::string_view body) const
    {
        Cells names;
        splitCells(heading, m_separator, names);
        if (m_indent == 0 && names.size() == m_columns && names[0].empty())
            failAt(m_text, heading,
                   "the first column has no name, so it may be row numbers; remove it (in pandas, index=False) "
                   "or name it");
        if (m_separator == ',' && first.size() == 2 && isDigits(first[1]) && first[0].find('.') == first[0].npos &&
            (names.size() == 1 || (first[1].size() > 1 && first[1][0] == '0'))) {
            failAt(m_text, body,
                   fmt::format("`{},{}` may be one number with a decimal comma, or two; write a decimal point, or "
                               "give each column a heading",
                               first[0], first[1]));
        }
        bool countsUp = heading.empty() && first.size() > 2;
        for (size_t column = 0; countsUp && column < first.size(); ++column)
            countsUp = first[column] == std::to_string(column);
        const std::string_view line = takeLine(body);
        splitCells(takeLine(body), m_separator, names);
        if (countsUp && !names.empty() &&
            std::ranges::all_of(names, [](std::string_view cell) { return cell.find('.') != cell.npos; }))
            failAt(m_text, line,
                   "this row may be column numbers; remove it (in pandas, header=False), or write 0.0 for its "
                   "first value");
    }

    std::string_view m_text;
    char m_separator = '\0';
    size_t m_indent = 0;
    size_t m_columns = 0;
};

} // namespace

TableStart findTableStart(std::string_view text)
{
    return HeadingReader(text).find();
}

} // namespace wg::buffer::formats
