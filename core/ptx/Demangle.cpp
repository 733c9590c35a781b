#include "core/ptx/DebugInfo.h"

#include <cstdlib>
#include <cxxabi.h>

namespace wg::ptx {

std::string demangle(std::string_view symbol)
{
    std::string mangled(symbol);
    if (!symbol.starts_with("_Z"))
        return mangled;
    const std::unique_ptr<char, void (*)(void *)> text(abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr),
                                                       std::free);
    return text ? text.get() : mangled;
}

std::string sourceName(std::string_view symbol)
{
    std::string text = demangle(symbol);
    constexpr std::string_view anonymous = "(anonymous namespace)::";
    for (size_t at = 0; (at = text.find(anonymous, at)) != std::string::npos;)
        text.erase(at, anonymous.size());
    // NVRTC puts what has internal linkage into a namespace of its own.
    for (size_t at = 0; (at = text.find("_INTERNAL_", at)) != std::string::npos && text.find("::", at) < text.size();)
        text.erase(at, text.find("::", at) + 2 - at);

    // The name follows a template's return type, or the function that it is local to, and ends at its parameters.
    size_t begin = 0;
    size_t end = text.size();
    int depth = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        if (depth == 0 && text.compare(at, 8, "operator") == 0) {
            end = std::min(text.find('(', at + 9), text.size());
            break;
        }
        if (depth == 0 && text[at] == ' ' && end == text.size()) {
            begin = at + 1;
        } else if (depth == 0 && text[at] == '(') {
            end = at;
        } else if (depth == 0 && end < at && text.compare(at, 2, "::") == 0) {
            begin = at + 2;
            end = text.size();
        }
        depth += text[at] == '(' || text[at] == '<' || text[at] == '{';
        depth -= text[at] == ')' || text[at] == '>' || text[at] == '}';
    }
    return text.substr(begin, end - begin);
}

} // namespace wg::ptx
