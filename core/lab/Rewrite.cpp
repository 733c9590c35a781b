#include "core/lab/Rewrite.h"

#include "core/lab/Calls.h"

#include <algorithm>

namespace wg::lab {
namespace {

/// Every part, in the order of the standard style.
struct PartLister {
    std::vector<Part *> parts;

    void add(Part &part) { parts.push_back(&part); }
    void add(std::vector<Part> &list)
    {
        for (Part &part : list)
            add(part);
    }
    void all(auto &...fields) { (add(fields), ...); }

    void operator()(ConstDirective &d) { all(d.name, d.value); }
    void operator()(BufferDirective &d) { all(d.type, d.name, d.dimensions, d.fill); }
    void operator()(LaunchDirective &d) { all(d.kernel, d.grid, d.block, d.sharedBytes, d.arguments); }
    void operator()(RepeatDirective &d) { all(d.count, d.counter); }
    void operator()(EndDirective &) {}
    void operator()(SwapDirective &d) { all(d.first, d.second); }
    void operator()(ExpectDirective &d) { all(d.buffer, d.indices, d.value); }
    void operator()(HostDirective &d) { all(d.function, d.arguments); }
    void operator()(ToleranceDirective &d) { all(d.buffer, d.rtol, d.atol); }
    void operator()(SweepDirective &d) { all(d.name, d.values); }
    void operator()(OptionsDirective &d) { all(d.flags); }
    void operator()(BudgetDirective &d) { all(d.measure, d.limit); }
    void operator()(CaseDirective &d) { all(d.settings); }
};

std::vector<Part *> partsOf(DirectiveBody &body)
{
    PartLister lister;
    std::visit(lister, body);
    return lister.parts;
}

/// What is left when the parts' texts are disregarded.
std::string skeleton(DirectiveBody body)
{
    for (Part *part : partsOf(body))
        part->text.assign(part->empty() ? 0 : 1, '_');
    return toText(body);
}

/// A line end would turn the rest of a directive into code.
std::string onOneLine(std::string text)
{
    std::ranges::replace_if(
        text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    return text;
}

TextEdit smallestEdit(std::string_view before, std::string_view after, size_t offset)
{
    const auto continues = [](std::string_view text, size_t at) {
        return at < text.size() && (text[at] & 0xc0) == 0x80;
    };
    size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
    while (head > 0 && continues(before, head))
        --head;
    size_t tail =
        std::mismatch(before.rbegin(), before.rend() - ptrdiff_t(head), after.rbegin(), after.rend() - ptrdiff_t(head))
            .first -
        before.rbegin();
    while (continues(before, before.size() - tail))
        --tail;
    return {offset + head, before.size() - head - tail, std::string(after.substr(head, after.size() - head - tail))};
}

size_t startOfText(std::string_view source)
{
    return source.starts_with("\xef\xbb\xbf") ? 3 : 0;
}

size_t startOfLine(std::string_view source, size_t offset)
{
    return std::max(source.find_last_of("\r\n", offset) + 1, startOfText(source));
}

size_t endOfLine(std::string_view source, size_t offset)
{
    return std::min(source.find_first_of("\r\n", offset), source.size());
}

std::string lineEndAt(std::string_view source, size_t offset)
{
    const std::string_view rest = source.substr(endOfLine(source, offset));
    return rest.starts_with("\r\n") ? "\r\n" : rest.starts_with('\r') ? "\r" : "\n";
}

/// Directives read best in this order.
int sectionOf(const DirectiveBody &body)
{
    constexpr int sections[] = {0, 1, 2, 2, 2, 2, 3, 3, 4, 5, 5, 5, 5};
    static_assert(std::size(sections) == std::variant_size_v<DirectiveBody>);
    return sections[body.index()];
}

std::string lineFor(const DirectiveBody &body)
{
    return "//@ " + onOneLine(toText(body));
}

TextEdit addDirectiveBefore(const Lab &lab, size_t directive, const DirectiveBody &body)
{
    return {startOfLine(lab.source, lab.directives[directive].whole.offset), 0,
            lineFor(body) + lineEndAt(lab.source, 0)};
}

TextEdit addDirective(const Lab &lab, const DirectiveBody &body)
{
    for (size_t directive = lab.directives.size(); directive-- > 0;) {
        if (sectionOf(lab.directives[directive].body) <= sectionOf(body))
            return addDirectiveAfter(lab, directive, body);
    }
    if (!lab.directives.empty())
        return addDirectiveBefore(lab, 0, body);
    const std::string lineEnd = lineEndAt(lab.source, 0);
    return {startOfText(lab.source), 0, lineFor(body) + lineEnd + lineEnd};
}

TextEdit removeLineOf(const Lab &lab, size_t directive)
{
    const size_t inside = lab.directives[directive].whole.offset;
    const size_t start = startOfLine(lab.source, inside);
    return {start,
            std::min(endOfLine(lab.source, inside) + lineEndAt(lab.source, inside).size(), lab.source.size()) - start,
            ""};
}

/// One edit that does both.
TextEdit joinEdits(const Lab &lab, const TextEdit &earlier, const TextEdit &later)
{
    return smallestEdit(lab.source, applyEdit(applyEdit(lab.source, later), earlier), 0);
}

} // namespace

std::string applyEdit(std::string source, const TextEdit &edit)
{
    source.replace(edit.offset, edit.length, edit.text);
    return source;
}

TextEdit changeDirective(const Lab &lab, size_t directive, const DirectiveBody &body)
{
    const Part &whole = lab.directives[directive].whole;
    DirectiveBody before = lab.directives[directive].body;
    if (skeleton(before) != skeleton(body))
        return smallestEdit(whole.text, onOneLine(toText(body)), whole.offset);

    DirectiveBody after = body;
    const std::vector<Part *> oldParts = partsOf(before);
    const std::vector<Part *> newParts = partsOf(after);
    std::vector<TextEdit> edits;
    for (size_t i = 0; i < oldParts.size(); ++i) {
        if (oldParts[i]->text != newParts[i]->text)
            edits.push_back({oldParts[i]->offset - whole.offset, oldParts[i]->text.size(), newParts[i]->text});
    }
    std::ranges::sort(edits, std::greater(), &TextEdit::offset);
    std::string text = whole.text;
    for (const TextEdit &edit : edits)
        text = applyEdit(std::move(text), edit);
    return smallestEdit(whole.text, onOneLine(text), whole.offset);
}

TextEdit addDirectives(const Lab &lab, const std::vector<DirectiveBody> &bodies)
{
    std::string source = lab.source;
    for (const DirectiveBody &body : bodies)
        source = applyEdit(source, addDirective(parse(source), body));
    return smallestEdit(lab.source, source, 0);
}

TextEdit addDirectiveAfter(const Lab &lab, size_t directive, const DirectiveBody &body)
{
    return {endOfLine(lab.source, lab.directives[directive].whole.offset), 0, lineEndAt(lab.source, 0) + lineFor(body)};
}

TextEdit addRepeat(const Lab &lab, size_t first, size_t last, const RepeatDirective &repeat)
{
    return joinEdits(lab, addDirectiveBefore(lab, first, repeat), addDirectiveAfter(lab, last, EndDirective{}));
}

TextEdit removeDirective(const Lab &lab, size_t directive)
{
    if (lab.directives[directive].as<RepeatDirective>()) {
        if (const size_t end = matchingEnd(lab.directives, directive); end < lab.directives.size())
            return joinEdits(lab, removeLineOf(lab, directive), removeLineOf(lab, end));
    }
    return removeLineOf(lab, directive);
}

std::string fileExpression(std::string_view path)
{
    std::string text = "file(\"";
    for (const char c : path)
        text += c == '"' ? "\\\"" : std::string(1, c == '\\' ? '/' : c);
    return text + "\")";
}

} // namespace wg::lab
