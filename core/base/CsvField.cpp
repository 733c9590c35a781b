#include "core/base/CsvField.h"

#include <charconv>

namespace wg {

std::string csvField(std::string_view text)
{
    double number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ptr == text.data() + text.size())
        return std::string(text);
    std::string field = std::string_view("=+-@\t\r").find(text.front()) == std::string_view::npos ? "\"" : "\"'";
    for (const char c : text)
        field.append(c == '"' ? 2 : 1, c);
    return field + '"';
}

} // namespace wg
