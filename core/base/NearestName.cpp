#include "core/base/NearestName.h"

#include <algorithm>
#include <numeric>

namespace wg {
namespace {

constexpr size_t longestMistypedName = 64;

size_t editDistance(std::string_view a, std::string_view b)
{
    std::vector<size_t> older;
    std::vector<size_t> above;
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (size_t i = 1; i <= a.size(); ++i) {
        older = above;
        above = row;
        row[0] = i;
        for (size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + ((a[i - 1] | 32) != (b[j - 1] | 32))});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

} // namespace

std::string_view nearestName(std::string_view name, const std::vector<std::string_view> &candidates, size_t mostEdits)
{
    std::string_view nearest;
    size_t least = mostEdits + 1;
    for (const std::string_view candidate : candidates) {
        if (name.size() > longestMistypedName || candidate.size() >= name.size() + least || candidate == name)
            continue;
        if (const size_t distance = editDistance(name, candidate); distance < least) {
            nearest = candidate;
            least = distance;
        }
    }
    return nearest;
}

} // namespace wg
