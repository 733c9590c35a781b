#include "core/base/Phrase.h"
#include "core/buffer/formats/TableStart.h"

#include <algorithm>
#include <cmath>

namespace wg::buffer::formats {
namespace {

double valueOfCell(std::string_view cell)
{
    return toDouble(parseCell(cell).value_or(NAN));
}

bool hasDecimalMark(std::string_view cell)
{
    return cell.find_first_of(".,") != cell.npos;
}

bool isWholeNumber(std::string_view cell)
{
    return isDigits(cell.substr(cell.starts_with('-')));
}

/// Whether each is one more than the last.
bool countsUp(const Cells &cells)
{
    return std::ranges::adjacent_find(cells, [](std::string_view left, std::string_view right) {
               return valueOfCell(left) + 1 != valueOfCell(right);
           }) == cells.end();
}

class DoubtSettler
{
public:
    DoubtSettler(std::string_view text, const Wanted &wanted, TableStart &start)
        : m_text(text), m_start(start), m_components(wanted.type ? wanted.type->components.size() : 1),
          m_declared(wanted.count * m_components),
          m_wantsIntegers(wanted.type && !isFloat(wanted.type->uniformScalar().value_or(Scalar::F64)))
    {
        sample();
    }

    void settle()
    {
        takeNumberedHeading();
        settleCommas();
        if (m_rows.empty())
            return;
        refuseSpacedThousands();
        if (m_names.size() == m_start.columns && m_start.columns > 1 &&
            (m_names[0].empty() || m_names[0] == "Unnamed: 0")) {
            settleUnnamedColumn();
        } else if (countFilled(m_names) != m_start.columns) {
            settleHeadingCount();
            settleLabels();
        } else if (m_start.columns == 1) {
            settleLabels(); // One word may as well be a title.
        }
    }

private:
    /// The first rows are enough to raise a doubt.
    void sample()
    {
        const auto cellsOf = [&](std::string_view line) {
            Cells cells;
            splitCells(line, m_start.separator, cells);
            const auto filled = std::ranges::find_if(cells, [](std::string_view cell) { return !cell.empty(); });
            cells.erase(cells.begin(),
                        std::min(filled, cells.begin() + ptrdiff_t(std::min(m_start.indent, cells.size()))));
            return cells;
        };
        m_names = cellsOf(m_start.heading);
        m_rows.clear();
        size_t cells = 0;
        for (std::string_view rest = m_start.body; !rest.empty() && (cells < 2000 || m_rows.size() < 3);) {
            if (const std::string_view line = takeLine(rest); !holdsNoCells(line))
                cells += 1 + m_rows.emplace_back(cellsOf(line)).size();
        }
    }

    void dropFirstRow()
    {
        m_start.heading = takeLine(m_start.body);
        sample();
    }

    void dropFirstColumn()
    {
        m_start.labels = 1;
        --m_start.columns;
    }

    bool isDeclared(uint64_t rowsLess, uint64_t columns) const
    {
        return m_declared > 0 && m_declared == (countRows(m_start.body) - rowsLess) * columns;
    }

    /// Whether most cells of the sample, from that row and column on, have decimals.
    bool holdsFractions(size_t firstRow, size_t firstColumn) const
    {
        size_t cells = 0;
        size_t fractions = 0;
        for (size_t row = firstRow; row < m_rows.size(); ++row) {
            for (size_t column = firstColumn; column < m_rows[row].size(); ++column, ++cells)
                fractions += hasDecimalMark(m_rows[row][column]);
        }
        return cells > 0 && fractions * 4 >= cells * 3;
    }

    bool numbersItsRows(uint64_t first) const
    {
        return std::ranges::all_of(m_rows,
                                   [&](const Cells &row) { return !row.empty() && row[0] == std::to_string(first++); });
    }

    /// pandas writes ",0,1,2" over rows that start with their numbers.
    void takeNumberedHeading()
    {
        if (m_start.indent != 1 || m_rows.size() < 2 || m_rows[1].size() != m_start.columns + 1 || m_rows[1][0].empty())
            return;
        m_start.indent = 0;
        ++m_start.columns;
        dropFirstRow();
    }

    /// "1,5" is two numbers, or one.
    void settleCommas()
    {
        const auto couldBeOne = [](const Cells &row) {
            if (row.empty() || row.size() > 2 || !isWholeNumber(row[0]))
                return false;
            return row.size() == 1 || (row[1].data() == row[0].data() + row[0].size() + 1 &&
                                       isDigits(row[1].substr(0, row[1].find_first_of("eE"))));
        };
        if (m_start.separator != ',' || m_start.indent > 0 || m_start.columns != 2 || m_names.size() == 2 ||
            !std::ranges::all_of(m_rows, couldBeOne))
            return;
        if (isDeclared(0, 1)) {
            m_start.separator = '\0';
            m_start.columns = 1;
            return sample();
        }
        const bool looksLikeOne = !m_names.empty() || std::ranges::any_of(m_rows, [](const Cells &row) {
            return row.size() == 1 || (row[1].size() > 1 && row[1][0] == '0');
        });
        if (m_declared == 0 && m_components != 2 && (looksLikeOne || !m_wantsIntegers))
            failAt(m_text, m_start.body,
                   phrase("`{},{}` may be one number with a decimal comma, or two numbers; declare the buffer's size, "
                          "write decimal points, or give both columns a heading",
                          m_rows[0][0], m_rows[0][1]));
    }

    /// "1 234,5" is two numbers, or one.
    void refuseSpacedThousands() const
    {
        const auto couldBeOne = [](const Cells &row) {
            return row.size() >= 2 && isWholeNumber(row[0]) && std::abs(valueOfCell(row[0])) < 1000 &&
                   row[1].data() == row[0].data() + row[0].size() + 1 && row[1].find(',') == 3;
        };
        if (m_start.separator == ' ' && m_names.size() != m_start.columns && !isDeclared(0, m_start.columns) &&
            std::ranges::all_of(m_rows, couldBeOne))
            failAt(m_text, m_start.body,
                   phrase("`{} {}` may be one number with a space between its thousands, or two numbers; write no "
                          "thousands separators, or declare the buffer's size",
                          m_rows[0][0], m_rows[0][1]));
    }

    void settleUnnamedColumn()
    {
        if (isDeclared(0, m_start.columns))
            return;
        if (!numbersItsRows(0) && !numbersItsRows(1) && !isDeclared(0, m_start.columns - 1))
            failAt(m_text, m_start.heading,
                   phrase("the first column has no name, so it may be row numbers; declare the buffer's size, name "
                          "the column, or remove it (in pandas, index=False)"));
        dropFirstColumn();
    }

    void settleHeadingCount()
    {
        const size_t names = countFilled(m_names);
        const size_t columns = m_start.columns;
        if (names < 2 || isDeclared(0, columns))
            return;
        // R, and pandas when it prints, give the row numbers no heading.
        if (names + 1 == columns && (numbersItsRows(0) || numbersItsRows(1))) {
            if (isDeclared(0, names))
                return dropFirstColumn();
            failAtRowNumbers();
        }
        if (m_start.separator == ' ')
            return;
        if (m_start.separator == ',' && names < columns && columns <= 2 * names &&
            std::ranges::none_of(m_rows, [](const Cells &row) { return std::ranges::any_of(row, hasDecimalMark); }))
            failAt(m_text, m_start.body,
                   phrase("this row has {} values under {} headings, so some commas may mark decimals; write decimal "
                          "points, or separate the columns with semicolons",
                          columns, names));
        const bool isSentence = m_start.heading.find(", ") != m_text.npos && m_start.separator == ',';
        if (!isSentence)
            failAt(m_text, m_start.body,
                   phrase("the headings name {} columns, but this row fills {}; if the line above is a title, start "
                          "it with #",
                          names, columns));
    }

    bool mayBeHeadings() const
    {
        const Cells &first = m_rows[0];
        if (m_rows.size() < 2 || m_rows[1].empty() || first.empty() || !std::ranges::all_of(first, isDigits))
            return false;
        if (!holdsFractions(1, 0)) {
            const bool areLabels = first[0] == "0" || (first[0].size() == 4 && valueOfCell(first[0]) >= 1900 &&
                                                       valueOfCell(first[0]) <= 2100);
            return first.size() > 2 && areLabels && countsUp(first) && !countsUp(m_rows[1]);
        }
        if ((first.size() == 1 || (first.size() == 2 && first[1] == "2")) &&
            first[0] == std::to_string(countRows(m_start.body) - 1))
            return true; // The table's own size.
        if (first.size() == 1) {
            const bool isRamp = m_rows.size() > 2 && !m_rows[2].empty() &&
                                std::abs(valueOfCell(m_rows[2][0]) / valueOfCell(m_rows[1][0]) - 2) < 1e-4;
            return first[0] == "0" && m_names.empty() && !isRamp;
        }
        return std::ranges::is_sorted(first, {}, valueOfCell) && first.front() != first.back();
    }

    /// Numbers that may stand for headings, or for the rows' names.
    void settleLabels()
    {
        const size_t columns = m_start.columns;
        if (m_start.labels > 0)
            return;
        if (mayBeHeadings() && !isDeclared(0, columns)) {
            if (isDeclared(1, columns))
                return dropFirstRow();
            if (m_declared == 0)
                failAt(m_text, m_start.body,
                       phrase("this row may be headings, such as column numbers; declare the buffer's size, or remove "
                              "the row (in pandas, header=False)"));
        }
        if (columns > 1 && m_rows.size() > 1 && numbersItsRows(0) && !isDeclared(0, columns)) {
            if (isDeclared(0, columns - 1))
                return dropFirstColumn();
            if (m_declared == 0 && m_components != columns && holdsFractions(0, 1))
                failAtRowNumbers();
        }
    }

    [[noreturn]] void failAtRowNumbers() const
    {
        failAt(m_text, m_start.body,
               phrase("the first column may be row numbers; declare the buffer's size, give every column a heading, "
                      "or remove that one (in pandas, index=False)"));
    }

    std::string_view m_text;
    TableStart &m_start;
    uint64_t m_components;
    uint64_t m_declared; ///< How many numbers the buffer takes, or 0 if the file decides.
    bool m_wantsIntegers;
    Cells m_names;
    std::vector<Cells> m_rows;
};

} // namespace

void settleDoubts(std::string_view text, const Wanted &wanted, TableStart &start)
{
    DoubtSettler(text, wanted, start).settle();
}

} // namespace wg::buffer::formats
