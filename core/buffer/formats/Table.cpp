#include "core/base/Diagnostic.h"
#include "core/buffer/Parallel.h"
#include "core/buffer/ScalarTypes.h"
#include "core/buffer/formats/Cells.h"
#include "core/buffer/formats/Formats.h"

#include <QRegularExpression>
#include <fmt/core.h>

namespace wg::buffer::formats {
namespace {

using Cells = std::vector<std::string_view>;

bool isDigits(std::string_view text)
{
    return !text.empty() && text.find_first_not_of("0123456789") == text.npos;
}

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

size_t countFilled(const Cells &cells)
{
    return cells.size() - std::ranges::count(cells, "");
}

/// Whether it could be a thousand or more with a separator: "1,234".
bool couldBeThousands(std::string_view cell)
{
    cell.remove_prefix(cell.starts_with('-'));
    const size_t mark = cell.find(',');
    return mark >= 1 && mark <= 3 && cell.size() == mark + 4 && cell[0] != '0';
}

/// The rows of one stretch of the text.
struct RowBlock {
    std::string_view text;
    std::vector<Number> held; ///< Numbers on their way to `values`.
    std::vector<std::byte> values;
    uint64_t rows = 0;
    uint64_t count = 0;
    std::string_view withPoint; ///< The first such cell.
    std::string_view withComma;
    bool commaIsDecimal = false;
    std::string_view faultAt;
    std::string fault;
};

class TableReader
{
public:
    TableReader(std::string_view text, const Wanted &wanted) : m_text(text), m_wantsValues(wanted.values)
    {
        if (wanted.type)
            m_scalar = wanted.type->uniformScalar().value_or(Scalar::F64);
    }

    Array readRows()
    {
        const std::string_view body = skipHeadings();
        Array array = readBody(body);
        const uint64_t rows = array.layout.shape[0];
        array.layout.shape = rows == 1 || m_columns == 1 ? Shape{rows * m_columns} : Shape{rows, m_columns};
        return array;
    }

    Array readCounted()
    {
        std::string_view body = m_text;
        std::string_view line;
        while (!body.empty() && holdsNoCells(line))
            line = takeLine(body);
        Cells cells;
        splitCells(line, guessSeparator(line), cells);
        if (cells.empty() || !std::ranges::all_of(cells, isDigits))
            fail(line, "the first line of a .raw file gives its dimensions, such as `2 3`");
        Shape shape;
        double promised = 1;
        for (const std::string_view cell : cells) {
            promised *= toDouble(parseCell(cell).value_or(HUGE_VAL));
            shape.push_back(narrow<uint64_t>(toDouble(parseCell(cell).value_or(HUGE_VAL))));
        }
        if (!(promised <= double(body.size())))
            fail(line,
                 fmt::format("the dimensions promise {:.0f} values, and the file is too short for them", promised));
        if (!m_wantsValues)
            return {.layout = {scalarType(m_scalar), shape}, .isText = true};
        m_separator = separatorOf(body);
        // With a row for each value, a comma can only mark decimals.
        if (m_separator == '\0' || (m_separator == ',' && shape.size() == 1 && countRows(body) == shape[0]))
            m_separator = ' ';
        Array array = readBody(body);
        if (m_count != elementCount(shape))
            fail(line,
                 fmt::format("the dimensions promise {} values, but the file has {}", elementCount(shape), m_count));
        array.layout.shape = shape;
        return array;
    }

private:
    [[noreturn]] void fail(std::string_view place, const std::string &message) const
    {
        int line = 0;
        for (std::string_view rest = m_text; !rest.empty() && rest.data() <= place.data(); takeLine(rest))
            ++line;
        throw Error(message, line);
    }

    static uint64_t countRows(std::string_view body)
    {
        uint64_t rows = 0;
        while (!body.empty())
            rows += !holdsNoCells(takeLine(body));
        return rows;
    }

    /// That of the first line that has one.
    static char separatorOf(std::string_view body)
    {
        char separator = '\0';
        for (int looked = 0; looked < 100 && !separator && !body.empty(); ++looked) {
            if (const std::string_view line = takeLine(body); !holdsNoCells(line))
                separator = guessSeparator(line);
        }
        return separator;
    }

    static std::string notANumber(std::string_view cell)
    {
        if (cell.empty())
            return "a cell is empty; write a number, or nan";
        const bool isGrouped =
            cell.find_first_not_of("0123456789+-.,' \xc2\xa0\xe2\x80\xaf") == cell.npos && cell.size() > 4;
        return fmt::format("`{}` is not a number{}", cell.substr(0, 40),
                           isGrouped ? "; save it without thousands separators" : "");
    }

    /// Returns the text from the first row of numbers on, and settles the separator and the columns.
    std::string_view skipHeadings()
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
        return body;
    }

    [[noreturn]] void failWithoutRows(const Cells &lines) const
    {
        Cells cells;
        for (const std::string_view line : lines) {
            splitCells(line, guessSeparator(line), cells);
            if (countNumbers(cells) > 0)
                fail(line,
                     notANumber(*std::ranges::find_if(cells, [](std::string_view cell) { return !parseCell(cell); })));
        }
        throw Error("it holds no numbers");
    }

    /// A first row with a bad cell must not pass for a heading.
    void refuseDamagedRow(std::string_view line) const
    {
        Cells cells;
        splitCells(line, m_separator, cells);
        for (const std::string_view cell : cells) {
            if (cell.empty() || parseCell(cell) || countFilled(cells) != m_columns)
                continue;
            if (countNumbers(cells) > 0 || holdsDecimal(cell) || (m_columns == 1 && isMissingValue(cell)))
                fail(line, notANumber(cell));
        }
    }

    void refuseAmbiguousStart(std::string_view heading, const Cells &first, std::string_view body) const
    {
        Cells names;
        splitCells(heading, m_separator, names);
        if (m_indent == 0 && names.size() == m_columns && names[0].empty())
            fail(heading, "the first column has no name, so it may be row numbers; remove it (in pandas, index=False) "
                          "or name it");
        if (m_separator == ',' && first.size() == 2 && isDigits(first[1]) && first[0].find('.') == first[0].npos &&
            (names.size() == 1 || (first[1].size() > 1 && first[1][0] == '0'))) {
            fail(body, fmt::format("`{},{}` may be one number with a decimal comma, or two; write a decimal point, or "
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
            fail(line, "this row may be column numbers; remove it (in pandas, header=False), or write 0.0 for its "
                       "first value");
    }

    /// False after a fault.
    bool readRow(std::string_view line, Cells &cells, RowBlock &block) const
    {
        const auto refuse = [&](std::string message) {
            block.faultAt = line;
            block.fault = std::move(message);
            return false;
        };
        splitCells(line, m_separator, cells);
        if (m_columns == 1 && cells.empty())
            return refuse(notANumber(""));
        if (m_columns && (cells.size() != m_indent + m_columns || (m_indent && countFilled(cells) > m_columns))) {
            return refuse(fmt::format("this row has {} value{}, but the first has {}", countFilled(cells),
                                      countFilled(cells) == 1 ? "" : "s", m_columns));
        }
        const bool mayHaveCommas = line.find(m_separator == ',' ? '"' : ',') != line.npos;
        for (const std::string_view cell : std::span(cells).subspan(m_indent)) {
            const std::optional<Number> number = parseCell(cell, !isFloat(m_scalar));
            if (!number)
                return refuse(notANumber(cell));
            if (!isFloat(m_scalar) && !fits(m_scalar, *number))
                return refuse(fmt::format("{} does not fit in `{}`", cell, name(m_scalar)));
            block.held.push_back(*number);
            if (block.withPoint.empty() && cell.find('.') != cell.npos)
                block.withPoint = cell;
            if (!block.commaIsDecimal && mayHaveCommas && cell.find(',') != cell.npos) {
                block.withComma = block.withComma.empty() ? cell : block.withComma;
                block.commaIsDecimal = m_separator == ';' || !couldBeThousands(cell);
            }
        }
        return true;
    }

    void readBlock(RowBlock &block) const
    {
        Cells cells;
        for (std::string_view rest = block.text; !rest.empty();) {
            const std::string_view line = takeLine(rest);
            if (holdsNoCells(line))
                continue;
            ++block.rows;
            if (m_wantsValues && !readRow(line, cells, block))
                return;
        }
        block.count = block.held.size();
        block.values.resize(block.count * byteSize(m_scalar));
        if (isFloat(m_scalar)) {
            storeEach(m_scalar, block.values.data(), byteSize(m_scalar), block.count,
                      [&](size_t i) { return std::get<double>(block.held[i]); });
        } else {
            for (size_t i = 0; i < block.count; ++i)
                store(m_scalar, block.values.data() + i * byteSize(m_scalar), block.held[i]);
        }
        block.held = std::vector<Number>();
    }

    /// The shape that it gives is the number of rows.
    Array readBody(std::string_view body)
    {
        std::vector<RowBlock> blocks;
        while (!body.empty()) {
            std::string_view rest = body.substr(std::min<size_t>(body.size(), 1 << 16));
            takeLine(rest);
            blocks.push_back({body.substr(0, body.size() - rest.size())});
            body = rest;
        }
        forEachChunk(blocks.size(), 1, [&](uint64_t block, uint64_t) { readBlock(blocks[block]); });

        RowBlock all;
        std::vector<uint64_t> starts;
        for (const RowBlock &block : blocks) {
            if (!block.fault.empty())
                fail(block.faultAt, block.fault);
            starts.push_back(m_count);
            m_count += block.count;
            all.rows += block.rows;
            all.withPoint = all.withPoint.empty() ? block.withPoint : all.withPoint;
            all.withComma = all.withComma.empty() ? block.withComma : all.withComma;
            all.commaIsDecimal |= block.commaIsDecimal;
        }
        if (!all.withComma.empty() && !all.withPoint.empty())
            fail(all.withComma,
                 fmt::format("`{}` has a comma and `{}` a point; use one decimal mark, and no thousands separators",
                             all.withComma, all.withPoint));
        if (!all.withComma.empty() && !all.commaIsDecimal)
            fail(all.withComma, fmt::format("the comma in `{}` may mark decimals or thousands; write a decimal point, "
                                            "and no thousands separators",
                                            all.withComma));

        Array array{.layout = {scalarType(m_scalar), {m_count}}, .isText = true};
        std::byte *to = array.allocate();
        forEachChunk(blocks.size(), 16, [&](uint64_t begin, uint64_t end) {
            for (; begin < end; ++begin)
                std::ranges::copy(blocks[begin].values, to + starts[begin] * byteSize(m_scalar));
        });
        array.layout.shape = {all.rows};
        return array;
    }

    std::string_view m_text;
    bool m_wantsValues;
    Scalar m_scalar = Scalar::F64;
    char m_separator = '\0';
    size_t m_indent = 0;  ///< Empty columns on the left.
    size_t m_columns = 0; ///< 0 if rows may have any length.
    uint64_t m_count = 0;
};

} // namespace

Array readTable(std::string_view text, const Wanted &wanted)
{
    return TableReader(text, wanted).readRows();
}

Array readCourseText(std::string_view text, const Wanted &wanted)
{
    return TableReader(text, wanted).readCounted();
}

void writeCsv(const View &view, const Sink &sink)
{
    const Shape &shape = view.layout().shape;
    const uint64_t columns = shape.size() > 1 ? shape.back() : 1;
    const std::vector<Component> &components = view.type().components;
    constexpr uint64_t batch = 32 * chunkElements;
    for (uint64_t first = 0; first < view.layout().count(); first += batch) {
        const auto texts =
            mapChunks(std::min(batch, view.layout().count() - first), chunkElements, [&](uint64_t begin, uint64_t end) {
                std::string text;
                for (uint64_t index = first + begin; index < first + end; ++index) {
                    for (size_t c = 0; c < components.size(); ++c) {
                        text +=
                            components[c].scalar == Scalar::Bool ? format(view.value(index, c)) : view.format(index, c);
                        text += c + 1 == components.size() && (index + 1) % columns == 0 ? '\n' : ',';
                    }
                }
                return text;
            });
        std::ranges::for_each(texts, sink);
    }
}

} // namespace wg::buffer::formats
