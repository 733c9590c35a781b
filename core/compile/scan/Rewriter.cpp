#include "core/compile/scan/Rewriter.h"

namespace wg::compile {

void Rewriter::replace(const char *begin, const char *end, std::string text)
{
    m_changes.push_back({begin, end, std::move(text)});
}

void Rewriter::blank(std::string_view part)
{
    std::string spaces(part);
    std::ranges::replace_if(
        spaces, [](char c) { return c != '\n'; }, ' ');
    replace(part.data(), part.data() + part.size(), std::move(spaces));
}

void Rewriter::blankCode(const Lexed &lexed, TokenRange range)
{
    if (range.begin >= range.end)
        return;
    const char *from = lexed.code[range.begin].begin();
    const char *end = lexed.code[range.end - 1].end();
    const auto start = [](const Directive &directive) { return directive.text.data(); };
    for (auto directive = std::ranges::lower_bound(lexed.directives, from, {}, start);
         directive != lexed.directives.end() && start(*directive) < end; ++directive) {
        if (directive->tokens[1].isOneOf({"unroll", "omp", "nv_exec_check_disable"}))
            continue; // These belong to the code that goes.
        blank({from, start(*directive)});
        from = start(*directive) + directive->text.size();
    }
    blank({from, end});
}

std::string Rewriter::result()
{
    std::ranges::stable_sort(m_changes, {},
                             [](const Change &change) { return std::pair(change.begin, change.begin != change.end); });
    std::string text;
    text.reserve(m_text.size());
    const char *at = m_text.data();
    for (const Change &change : m_changes) {
        if (change.begin < at)
            continue;
        text.append(at, change.begin).append(change.text);
        at = change.end;
    }
    return text.append(at, m_text.data() + m_text.size());
}

} // namespace wg::compile
