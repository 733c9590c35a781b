#include "core/base/Prose.h"

#include "core/base/Phrase.h"

#include <fmt/ranges.h>

namespace wg {

std::string sentences(std::initializer_list<std::string_view> parts)
{
    std::string text;
    for (const std::string_view part : parts)
        text.append(text.empty() || part.empty() ? "" : " ").append(part);
    return text;
}

std::string listInWords(const std::vector<std::string> &items)
{
    if (items.size() < 2)
        return items.empty() ? std::string() : items.front();
    return phrase("{} and {}", fmt::to_string(fmt::join(items.begin(), items.end() - 1, ", ")), items.back());
}

std::string bytesInWords(uint64_t count)
{
    return count == 1 ? phrase("1 byte") : phrase("{} bytes", count);
}

std::string elementsInWords(uint64_t count)
{
    return count == 1 ? phrase("1 element") : phrase("{} elements", count);
}

} // namespace wg
