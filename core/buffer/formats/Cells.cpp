#include "core/buffer/formats/Cells.h"

#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"

#include <algorithm>
#include <charconv>

namespace wg::buffer::formats {
namespace {

bool isBlank(char c)
{
    return c == ' ' || c == '\t';
}

template <class T>
bool readsWhole(std::string_view text, T &value)
{
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size();
}

std::optional<Number> parsePlainNumber(std::string_view text, bool exact)
{
    if (int64_t whole = 0; exact && readsWhole(text, whole))
        return whole;
    if (uint64_t large = 0; exact && readsWhole(text, large))
        return large;
    if (double real = 0; readsWhole(text, real))
        return real;
    return {};
}

} // namespace

std::string_view takeLine(std::string_view &text)
{
    // In windows, so that a file with one kind of line end is not searched to its end for the other.
    constexpr size_t window = 512;
    size_t end = text.size();
    for (size_t from = 0; from < end; from += window) {
        const std::string_view part = text.substr(from, window);
        const size_t feed = part.find('\n');
        if (const size_t found = std::min(feed, part.substr(0, feed).find('\r')); found != part.npos)
            end = from + found;
    }
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    return line;
}

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view noBreakSpace = "\xc2\xa0";
    while (!text.empty() && (isBlank(text.front()) || text.starts_with(noBreakSpace)))
        text.remove_prefix(isBlank(text.front()) ? 1 : 2);
    while (!text.empty() && (isBlank(text.back()) || text.ends_with(noBreakSpace)))
        text.remove_suffix(isBlank(text.back()) ? 1 : 2);
    return text;
}

bool holdsNoCells(std::string_view line)
{
    line = trimmed(line);
    if (line.starts_with('#')) {
        // A spreadsheet shows a number that is too wide for its column as ####.
        const size_t marks = std::min(line.find_first_not_of('#'), line.size());
        const bool isTooWide = marks > 2 && line.substr(marks).find_first_of(",;\t") == 0;
        return !isTooWide && !isMissingValue(line.substr(0, line.find_first_of(",;|\t ")));
    }
    if (line.starts_with("```"))
        return true;
    // DOS programs end a file with Ctrl+Z.
    return line != R"("")" && line.find_first_not_of(",;|\t \"\x1a") == line.npos;
}

uint64_t countRows(std::string_view text)
{
    uint64_t rows = 0;
    while (!text.empty())
        rows += !holdsNoCells(takeLine(text));
    return rows;
}

char guessSeparator(std::string_view line)
{
    std::string bare;
    bool quoted = false;
    for (const char c : line) {
        quoted ^= c == '"';
        bare += quoted || c == '"' ? '0' : c;
    }
    for (const char separator : {';', '|'}) {
        if (bare.find(separator) != bare.npos)
            return separator;
    }
    // Blanks separate only where no comma stands next to them.
    bool blanks = false;
    const std::string_view text = trimmed(bare);
    for (size_t at = text.find_first_of(" \t"); at != text.npos;) {
        const size_t next = text.find_first_not_of(" \t", at);
        if (text[at - 1] != ',' && text[next] != ',') {
            if (text.substr(at, next - at).find('\t') != text.npos)
                return '\t';
            blanks = true;
        }
        at = text.find_first_of(" \t", next);
    }
    return blanks ? ' ' : text.find(',') != text.npos ? ',' : '\0';
}

void splitCells(std::string_view line, char separator, std::vector<std::string_view> &cells)
{
    cells.clear();
    const char other = separator == ' ' ? '\t' : separator;
    const char *const stop = line.data() + line.size();
    for (const char *at = line.data(); at < stop;) {
        const char *end = at;
        for (bool quoted = false; end < stop && (quoted || (*end != separator && *end != other)); ++end)
            quoted ^= *end == '"';
        std::string_view cell = trimmed({at, end});
        if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"')
            cell = trimmed(cell.substr(1, cell.size() - 2));
        if (separator != ' ' || !cell.empty())
            cells.push_back(cell);
        at = end + (end < stop);
    }
    while (!cells.empty() && cells.back().empty())
        cells.pop_back();
}

std::optional<Number> parseCell(std::string_view cell, bool exact)
{
    if (const auto number = parsePlainNumber(cell, exact))
        return number;
    constexpr std::string_view minusSign = "\xe2\x88\x92";
    std::string plain(cell.substr(cell.starts_with('+') ? 1 : 0));
    if (plain.starts_with(minusSign))
        plain.replace(0, minusSign.size(), "-");
    std::ranges::replace(plain, ',', '.');
    // Fortran writes 1.0D+03.
    if (const size_t mark = std::min(plain.find("D+"), plain.find("D-")); mark != plain.npos)
        plain[mark] = 'E';
    return parsePlainNumber(plain, exact);
}

bool isMissingValue(std::string_view cell)
{
    constexpr std::string_view marks[] = {"NA", "N/A",  "n/a",  "NULL", "null", "None", "-",
                                          "?",  "#N/A", "#N/B", "#N/D", "#NV",  "#Н/Д"};
    // Spreadsheets write their errors in the user's language: #DIV/0!, #WERT!, #NOM?.
    const bool isError = cell.size() > 3 && cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?')) &&
                         std::ranges::none_of(cell, [](char c) { return c >= 'a' && c <= 'z'; });
    return isError || cell.starts_with("Err:") || std::ranges::count(marks, cell) > 0;
}

bool isDigits(std::string_view text)
{
    return !text.empty() && text.find_first_not_of("0123456789") == text.npos;
}

size_t countFilled(const Cells &cells)
{
    return cells.size() - std::ranges::count(cells, "");
}

std::string notANumber(std::string_view cell)
{
    if (cell.empty())
        return phrase("a cell is empty; write a number, or nan");
    const bool isGrouped = cell.find_first_not_of("0123456789+-.,' \xc2\xa0\xe2\x80\xaf") == cell.npos &&
                           cell.size() > 4 && cell.find('-', 1) == cell.npos;
    return isGrouped ? phrase("`{}` is not a number; save it without thousands separators", cell.substr(0, 40))
                     : phrase("`{}` is not a number", cell.substr(0, 40));
}

void failAt(std::string_view text, std::string_view place, const std::string &message)
{
    int line = 0;
    for (std::string_view rest = text; !rest.empty() && rest.data() <= place.data(); takeLine(rest))
        ++line;
    throw Error(message, line);
}

} // namespace wg::buffer::formats
