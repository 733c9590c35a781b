#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"
#include "core/buffer/Parallel.h"
#include "core/buffer/ScalarTypes.h"
#include "core/buffer/formats/TableStart.h"

namespace wg::buffer::formats {
namespace {

/// Whether it could be a thousand or more with a separator: "1,234".
bool couldBeThousands(std::string_view cell, char separator)
{
    cell.remove_prefix(cell.starts_with('-'));
    const size_t mark = cell.find(separator);
    return mark >= 1 && mark <= 3 && cell.size() == mark + 4 && cell[0] != '0' && isDigits(cell.substr(mark + 1));
}

/// As numpy.savetxt writes it: "1.500000000000000000e+00".
bool isInFullPrecision(std::string_view cell)
{
    cell.remove_prefix(cell.starts_with('-'));
    return cell.size() >= 24 && cell[1] == '.' && cell[20] == 'e';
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
    bool pointIsDecimal = false;
    // Until the point is known to mark decimals:
    uint64_t pointedColumns = 0; ///< A bit for each, modulo 64.
    uint64_t wholeColumns = 0;
    bool hasPaddedPoint = false; ///< "2.500", which whoever writes "1" for 1.0 would not write for 2.5.
    std::string_view faultAt;
    std::string fault;
};

class TableReader
{
public:
    TableReader(std::string_view text, const Wanted &wanted) : m_text(text), m_wanted(wanted)
    {
        if (wanted.type)
            m_scalar = wanted.type->uniformScalar().value_or(Scalar::F64);
    }

    Array readRows()
    {
        TableStart start = skipHeadings(m_text);
        settleDoubts(m_text, m_wanted, start);
        m_labels = start.labels;
        m_separator = start.separator;
        m_indent = start.indent;
        m_columns = start.columns;
        Array array = readBody(start.body);
        refuseCutNumber(start.body);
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
            failAt(m_text, line, phrase("the first line of a .raw file gives its dimensions, such as `2 3`"));
        Shape shape;
        double promised = 1;
        for (const std::string_view cell : cells) {
            promised *= toDouble(parseCell(cell).value_or(HUGE_VAL));
            shape.push_back(narrow<uint64_t>(toDouble(parseCell(cell).value_or(HUGE_VAL))));
        }
        if (!(promised <= double(body.size())))
            failAt(m_text, line,
                   phrase("the dimensions promise {:.0f} values, and the file is too short for them", promised));
        if (!m_wanted.values)
            return {.layout = {scalarType(m_scalar), shape}, .isText = true};
        m_separator = separatorOf(body);
        // With a row for each value, a comma can only mark decimals.
        if (m_separator == '\0' || (m_separator == ',' && shape.size() == 1 && countRows(body) == shape[0]))
            m_separator = ' ';
        Array array = readBody(body);
        if (m_count != elementCount(shape))
            failAt(m_text, line,
                   phrase("the dimensions promise {} values, but the file has {}", elementCount(shape), m_count));
        array.layout.shape = shape;
        return array;
    }

private:
    /// What is left of a number that was cut short is a number too, so only its form can tell.
    void refuseCutNumber(std::string_view body) const
    {
        constexpr std::string_view gaps = " \t\r\n,;|";
        const size_t gap = body.find_last_of(gaps);
        if (gap == body.npos)
            return;
        const std::string_view last = body.substr(gap + 1);
        body = body.substr(0, body.find_last_not_of(gaps, gap) + 1);
        const std::string_view before = body.substr(body.find_last_of(gaps) + 1);
        if (last.find_first_of("0123456789") != last.npos && isInFullPrecision(before) && !isInFullPrecision(last))
            failAt(m_text, last, phrase("the file seems cut off within its last number, `{}`", last));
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

    static void notePoint(std::string_view cell, size_t column, RowBlock &block)
    {
        if (cell.find('.') == cell.npos) {
            block.wholeColumns |= uint64_t{1} << column % 64;
            return;
        }
        block.withPoint = block.withPoint.empty() ? cell : block.withPoint;
        block.pointIsDecimal = !couldBeThousands(cell, '.');
        block.pointedColumns |= uint64_t{1} << column % 64;
        block.hasPaddedPoint |= cell.ends_with('0');
    }

    void refuseUnclearMarks(const RowBlock &all) const
    {
        if (!all.withComma.empty() && !all.withPoint.empty())
            failAt(m_text, all.withComma,
                   phrase("`{}` has a comma and `{}` a point; use one decimal mark, and no thousands separators",
                          all.withComma, all.withPoint));
        if (!all.withComma.empty() && !all.commaIsDecimal)
            failAt(m_text, all.withComma,
                   phrase("the comma in `{}` may mark decimals or thousands; write a decimal point, and no thousands "
                          "separators",
                          all.withComma));
        const bool standsAmongWholes = (all.pointedColumns & all.wholeColumns) != 0;
        if (!all.withPoint.empty() && !all.pointIsDecimal && m_separator != ',' && standsAmongWholes &&
            (all.hasPaddedPoint || m_separator == ';' || !isFloat(m_scalar)))
            failAt(m_text, all.withPoint,
                   phrase("the point in `{}` may mark decimals or thousands; write no thousands separators, or give "
                          "this number a fourth decimal",
                          all.withPoint));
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
        const size_t filled = m_labels + m_columns;
        if (m_columns && (cells.size() != m_indent + filled || (m_indent && countFilled(cells) > filled))) {
            return refuse(countFilled(cells) == 1
                              ? phrase("this row has 1 value, but the first has {}", filled)
                              : phrase("this row has {} values, but the first has {}", countFilled(cells), filled));
        }
        const bool mayHaveCommas = line.find(m_separator == ',' ? '"' : ',') != line.npos;
        for (size_t column = m_indent + m_labels; column < cells.size(); ++column) {
            const std::string_view cell = cells[column];
            const std::optional<Number> number = parseCell(cell, !isFloat(m_scalar));
            if (!number)
                return refuse(notANumber(cell));
            if (!isFloat(m_scalar) && !fits(m_scalar, *number))
                return refuse(phrase("{} does not fit in `{}`", cell, name(m_scalar)));
            block.held.push_back(*number);
            if (!block.pointIsDecimal)
                notePoint(cell, column, block);
            if (!block.commaIsDecimal && mayHaveCommas && cell.find(',') != cell.npos) {
                block.withComma = block.withComma.empty() ? cell : block.withComma;
                block.commaIsDecimal = m_separator == ';' || !couldBeThousands(cell, ',');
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
            if (m_wanted.values && !readRow(line, cells, block))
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
                failAt(m_text, block.faultAt, block.fault);
            starts.push_back(m_count);
            m_count += block.count;
            all.rows += block.rows;
            all.withPoint = all.withPoint.empty() ? block.withPoint : all.withPoint;
            all.withComma = all.withComma.empty() ? block.withComma : all.withComma;
            all.commaIsDecimal |= block.commaIsDecimal;
            all.pointIsDecimal |= block.pointIsDecimal;
            all.pointedColumns |= block.pointedColumns;
            all.wholeColumns |= block.wholeColumns;
            all.hasPaddedPoint |= block.hasPaddedPoint;
        }
        refuseUnclearMarks(all);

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
    const Wanted &m_wanted;
    Scalar m_scalar = Scalar::F64;
    char m_separator = '\0';
    size_t m_indent = 0;  ///< Empty columns on the left.
    size_t m_labels = 0;  ///< Columns of row numbers after those.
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
