#include "app/cli/Listing.h"

#include "app/cli/Text.h"
#include "core/base/Phrase.h"
#include "core/compile/Source.h"

#include <fmt/core.h>

namespace wg::cli {
namespace {

constexpr size_t longestExcerpt = 400;

std::string_view lineOf(std::string_view source, int line)
{
    for (; line > 1 && !source.empty(); --line)
        source.remove_prefix(std::min(source.find('\n'), source.size() - 1) + 1);
    return source.substr(0, source.find('\n'));
}

/// Tabs stay tabs, and a character of several bytes takes one place.
std::string indentLike(std::string_view text)
{
    std::string indent;
    for (const char byte : text) {
        if ((byte & 0xC0) != 0x80)
            indent += byte == '\t' ? '\t' : ' ';
    }
    return indent;
}

std::string headerText(const std::string &path)
{
    try {
        return compile::readSource(path);
    } catch (const Error &) {
        return {};
    }
}

} // namespace

std::string Listing::place(const std::string &file, int line, int column) const
{
    std::string text = file.empty() ? m_file : file;
    if (line > 0)
        text += column > 0 ? fmt::format(":{}:{}", line, column) : fmt::format(":{}", line);
    return text;
}

std::string Listing::excerpt(const std::string &file, int line, int column) const
{
    const std::string header = file.empty() || line <= 0 ? "" : headerText(file);
    const std::string_view code = lineOf(file.empty() ? m_source : header, line);
    if (line <= 0 || code.empty() || code.size() > longestExcerpt)
        return {};
    const std::string text = fmt::format("{:5} | {}\n", line, code);
    return column > 0 ? text + fmt::format("      | {}^\n", indentLike(code.substr(0, column - 1))) : text;
}

std::string Listing::text(const std::vector<Diagnostic> &diagnostics) const
{
    std::string text;
    for (const Diagnostic &diagnostic : diagnostics) {
        text += fmt::format("{}: {}: {}\n{}", place(diagnostic.file, diagnostic.line, diagnostic.column),
                            severityName(diagnostic.severity), diagnostic.message,
                            excerpt(diagnostic.file, diagnostic.line, diagnostic.column));
        for (const std::string &note : diagnostic.notes)
            text += fmt::format("  note: {}\n", note);
    }
    return text;
}

std::string Listing::text(const Finding &finding) const
{
    std::string text =
        fmt::format("{}: {}: {} [{}]\n{}", place(finding.file, finding.line, 0), severityName(finding.severity),
                    finding.message, name(finding.kind), excerpt(finding.file, finding.line, 0));
    if (finding.otherLine > 0 && finding.otherLine != finding.line)
        text += fmt::format("{}: note: {}\n{}", place(finding.file, finding.otherLine, 0),
                            finding.kind == FindingKind::UninitializedRead ? phrase("the value comes from here")
                            : finding.kind == FindingKind::Race            ? phrase("the other access is here")
                                                                           : phrase("see also this line"),
                            excerpt(finding.file, finding.otherLine, 0));
    return text;
}

} // namespace wg::cli
