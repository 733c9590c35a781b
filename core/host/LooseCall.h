#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace wg::host {

// C++ text that calls the function of a `host` line, in a run and in an export alike. Its names start with `wg`, since
// the user's macros apply to it.

/// What looseCall() needs before it.
inline constexpr std::string_view looseCallSupport = R"(
#include <type_traits>
// A buffer may go to a parameter such as float a[][N], whose pointer is of another type.
template <class WgT> struct WgBuffer {
    WgT *wgPointer;
    operator WgT *() const { return wgPointer; }
    template <class WgRow, class = typename std::enable_if<std::is_array<WgRow>::value && std::is_same<const typename std::remove_all_extents<WgRow>::type, const WgT>::value>::type>
    operator WgRow *() const { return (WgRow *)wgPointer; }
};
template <class WgT> WgBuffer<WgT> wgLoosely(WgT *wgPointer) { return {wgPointer}; }
template <class WgT> WgT wgLoosely(WgT wgNumber) { return wgNumber; }
template <class WgCall, class... WgT> auto wgTakes(int, WgCall wgCall, WgT... wg) -> decltype(wgCall(wg...), char());
template <class WgCall, class... WgT> long wgTakes(long, WgCall, WgT...);
)";

/// One line: a lambda that passes its arguments to the function, the buffers as rows if it takes them in no other way.
inline std::string looseCall(std::string_view function)
{
    return fmt::format(
        "[](auto... wgAll) {{ "
        "auto wgExact = [](auto... wg) -> decltype(void({0}(wg...))) {{ {0}(wg...); }}; "
        "auto wgLoose = [](auto... wg) -> decltype(void({0}(wgLoosely(wg)...))) {{ {0}(wgLoosely(wg)...); }}; "
        "if constexpr (sizeof(wgTakes(0, wgExact, wgAll...)) > 1 && sizeof(wgTakes(0, wgLoose, wgAll...)) == 1) "
        "wgLoose(wgAll...); else {0}(wgAll...); }}",
        function);
}

} // namespace wg::host
