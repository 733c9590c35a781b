#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace wg {

/// Joins whole sentences, and leaves out the empty ones.
std::string sentences(std::initializer_list<std::string_view> parts);
/// "a, b and c"
std::string listInWords(const std::vector<std::string> &items);
/// "1 byte", "5 bytes"
std::string bytesInWords(uint64_t count);
/// "1 element", "5 elements"
std::string elementsInWords(uint64_t count);

} // namespace wg
