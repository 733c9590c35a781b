#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

namespace wg::worker {

/// Compilers spell a template's argument as a cast, such as `(Severity)7`, if it has no name.
template <auto Value>
constexpr bool hasName()
{
#ifdef _MSC_VER
    return std::string_view(__FUNCSIG__).find("<(") == std::string_view::npos;
#else
    return std::string_view(__PRETTY_FUNCTION__).find("Value = (") == std::string_view::npos;
#endif
}

/// Whether a scoped enum has this value, so that one that is added later needs no list to be kept. Any value passes for
/// a type with no enumerators, such as std::byte, or with more than 63.
template <class Enum>
constexpr bool isEnumerator(Enum value)
{
    constexpr uint64_t named = []<size_t... Index>(std::index_sequence<Index...>)
    {
        return ((uint64_t{hasName<Enum(Index)>()} << Index) | ...);
    }
    (std::make_index_sequence<64>());
    return named == 0 || named >> 63 || (uint64_t(value) < 64 && named >> uint64_t(value) & 1);
}

} // namespace wg::worker
